from sapar_allen.data.batching import EpochPartsSampler


def test_four_epochs_of_the_trainer_are_one_pass_in_random_order():
    sampler, instances = EpochPartsSampler(batch_size=5, parts=4), [None] * 80
    passes = [[list(sampler.get_batch_indices(instances)) for _ in range(4)] for _ in range(2)]
    for epochs in passes:
        assert list(map(len, epochs)) == [sampler.get_num_batches(instances)] * 4
        assert sorted(k for epoch in epochs for batch in epoch for k in batch) == list(range(80))
    assert passes[0] != passes[1]
