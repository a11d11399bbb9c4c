from numerink.digits import load_classifier, prepare_training
from numerink.files.datasets import load_data


def test_a_saved_model_takes_columns_by_their_names(tmp_path):
    (tmp_path / "a.csv").write_text("mass,age,label\n1,20,x\n2,30,z\n")
    (tmp_path / "b.csv").write_text("age,mass,label\n40,3,x\n")
    prepare_training(load_data(tmp_path / "a.csv").train).predictor.save(tmp_path / "model")
    preparation = load_classifier(tmp_path / "model").preparation
    assert preparation.from_dataset(load_data(tmp_path / "b.csv").train).stored.tolist() == [
        [3, 40]
    ]
