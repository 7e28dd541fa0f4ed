"""Make distributed scores exact, for models that add up their metrics only when these are reset.

Other models communicate at every batch, so their workers must stop together, and are left alone.
"""

from typing import Any


def _applies(trainer: Any) -> bool:
    """Say if a trainer is distributed, unsharded, and has a model that sums metrics on reset."""
    ours = getattr(getattr(trainer, "model", None), "sums_metrics_on_reset", False)
    return ours and trainer._distributed and not trainer._ddp_wrapped_model.is_sharded


def keep_workers_in_step(module: Any) -> None:
    """Patch AllenNLP's trainer, so that workers validate on all batches and share one schedule."""
    trainer_class = module.GradientDescentTrainer
    stock_validate = trainer_class._validation_loss
    stock_train = trainer_class._train_epoch

    def validate(trainer: Any, epoch: int) -> Any:
        """Validate as if this worker were alone.

        AllenNLP drops the other workers' batches as soon as one worker has no more.
        """
        if not _applies(trainer):
            return stock_validate(trainer, epoch)
        wrapped = trainer._ddp_wrapped_model
        trainer._distributed = False
        trainer._ddp_wrapped_model = None
        try:
            return stock_validate(trainer, epoch)
        finally:
            trainer._distributed = True
            trainer._ddp_wrapped_model = wrapped

    def train_epoch(trainer: Any, epoch: int) -> Any:
        """Give every worker the first one's schedule, and then train for an epoch.

        Each worker plans its rates by its own batch counts, so the weights would drift apart.
        """
        scheduler = trainer._learning_rate_scheduler
        if _applies(trainer) and scheduler is not None:
            state = [scheduler.state_dict(), trainer._total_batches_completed]
            module.dist.broadcast_object_list(state)
            scheduler.load_state_dict(state[0])
            trainer._total_batches_completed = state[1]
        return stock_train(trainer, epoch)

    trainer_class._validation_loss = validate
    trainer_class._train_epoch = train_epoch


def test_on_every_worker(module: Any) -> None:
    """Patch `allennlp train`, so that every worker scores its share of the test set.

    `evaluate_on_test` would score the first worker's share alone.
    """
    stock_run = module.TrainModel.run

    def run(loop: Any) -> dict[str, Any]:
        metrics = stock_run(loop)
        if (
            _applies(loop.trainer)
            and loop.evaluate_on_test
            and loop.evaluation_data_loader is not None
        ):
            loader = loop.evaluation_data_loader
            loop.evaluation_data_loader = None  # so that AllenNLP does not score it again
            scores = module.training_util.evaluate(loop.model, loader, loop.trainer.cuda_device)
            scores.pop("loss", None)  # of this worker's share
            metrics.update({f"test_{name}": score for name, score in scores.items()})
        return metrics

    module.TrainModel.run = run
