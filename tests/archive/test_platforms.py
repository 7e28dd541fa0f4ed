"""What differs on Windows, or beside onnxruntime-gpu, is simulated here."""

import gc
import os
import shutil
import tempfile
import weakref
from importlib import metadata

import numpy
import pytest

from sapar_allen import ArchiveError, Parser
from sapar_allen.runtime.session import Session

onnxruntime = pytest.importorskip("onnxruntime")


def test_graphs_are_built_and_run_where_the_default_integer_has_32_bits(
    archive, tmp_path, monkeypatch
):
    from sapar_allen.exporting.export import export

    def narrow(make):
        def made(content, *arguments, **options):
            array = make(content, *arguments, **options)
            is_default = not (arguments or options or hasattr(content, "dtype"))
            fits = array.dtype == numpy.int64 and abs(array).max(initial=0) < 2**31
            return array.astype(numpy.int32) if is_default and fits else array

        return made

    expected = Parser.load(archive).parse("The old dog ate the bread.").brackets
    for name in ("array", "asarray"):
        monkeypatch.setattr(numpy, name, narrow(getattr(numpy, name)))
    export(str(archive), tmp_path / "model", "fp32")
    parser = Parser.load(tmp_path / "model")
    assert parser.parse("The old dog ate the bread.", explain=True).brackets == expected


def test_weights_that_cannot_be_deleted_while_mapped_go_with_the_parser(
    quick_model, tmp_path, monkeypatch
):
    mapped, make, unlink = weakref.WeakSet(), onnxruntime.InferenceSession, os.unlink

    def mapping(*arguments, **options):
        mapped.add(session := make(*arguments, **options))
        return session

    def as_on_windows(path, **options):
        if not (mapped and str(path).endswith(".data")):
            unlink(path, **options)

    monkeypatch.setattr(onnxruntime, "InferenceSession", mapping)
    monkeypatch.setattr(os, "unlink", as_on_windows)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    parser = Parser.load(quick_model)
    assert parser.parse("Go") and list(tmp_path.rglob("*.data"))
    del parser
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_an_overwritten_gpu_runtime_is_named(quick_model, tmp_path, monkeypatch):
    (folder := tmp_path / "onnxruntime_gpu-1.20.0.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: onnxruntime-gpu\nVersion: 1.20.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    assert metadata.version("onnxruntime-gpu")
    with pytest.raises(ImportError, match="pip uninstall onnxruntime"):
        Parser.load(quick_model, cuda_device=0)


def test_a_gpu_that_fails_prints_nothing_among_the_trees(
    quick_model, tmp_path, monkeypatch, capsys
):
    def fail(*_, **__):
        raise RuntimeError("CUDA failure")

    shutil.unpack_archive(quick_model, tmp_path)
    monkeypatch.setattr(onnxruntime.InferenceSession, "_create_inference_session", fail)
    with pytest.raises(ArchiveError, match="CUDA failure"):
        Session(tmp_path / "sapar/runtime/spans.onnx", cuda_device=0)
    assert not capsys.readouterr().out
