"""What `sapar export` puts in the place of `transformer_words`."""

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor

from sapar_allen.archive.run_files import encoder_file
from sapar_allen.extras import require
from sapar_allen.modules.words.piece_encoder import PieceEncoder


@TokenEmbedder.register("onnx_words")
class OnnxWordsEmbedder(PieceEncoder):
    """Embeds words by the archive's ONNX graph, on the CPU, with as many threads as torch has.

    `name` and `precision` say which of the archive's graphs that is.
    """

    def __init__(
        self,
        name: str,
        width: int,
        window: int,
        serialization_dir: str,
        both_ends: bool = False,
        precision: str = "int8",
        splits_words: bool = False,
    ) -> None:
        super().__init__(width, window, both_ends, splits_words)
        runtime = require("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Left spinning, its threads would hold the cores that torch needs next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        graph = encoder_file(serialization_dir, name, f"{precision}.onnx")
        self._session = runtime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])

    def _encode(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """Run the graph on the CPU, and put its states on the pieces' device."""
        inputs = {"pieces": pieces.cpu().numpy(), "mask": mask.long().cpu().numpy()}
        return torch.from_numpy(self._session.run(None, inputs)[0]).to(pieces.device)
