"""Getting numerink and RapidOCR ready, before the clock starts."""

import os
from importlib.resources import files

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or else ONNX Runtime reports to its makers.


def load_kernels():
    """Move prediction to the kernels, as a process does by itself after a few seconds of it."""
    from numerink import nn

    nn.frozen.LOADING_SECONDS = nn.frozen.COMPILING_SECONDS = -1
    nn.FrozenNet(nn.NeuralNet([nn.DenseLayer(1, 1)], nn.L2LossLayer())).predict([[0]])


def onnx_session(path):
    import onnxruntime

    return onnxruntime.InferenceSession(path)


def rapid_ocr(threads=-1):
    """Return RapidOCR with the models of its wheel, on every core by default."""
    from rapidocr import RapidOCR

    return RapidOCR(params=rapid_ocr_settings(threads))


def rapid_ocr_settings(threads):
    models = files("rapidocr") / "models"
    return {
        "Global.log_level": "error",
        "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
        "Cls.model_path": str(models / "ch_ppocr_mobile_v2.0_cls_mobile.onnx"),
        "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        "EngineConfig.onnxruntime.intra_op_num_threads": threads,
    }
