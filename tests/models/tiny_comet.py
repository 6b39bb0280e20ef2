"""Run by COMET's own Python: writes an untrained checkpoint on a public encoder into the folder given."""

import sys
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet.models import RegressionMetric

torch.manual_seed(1)
model = RegressionMetric(
    encoder_model="BERT", pretrained_model="google-bert/bert-base-multilingual-cased", hidden_sizes=[16]
)
(folder := Path(sys.argv[1], "checkpoints")).mkdir(parents=True)
settings = dict(model.hparams)
state = {
    "state_dict": model.state_dict(),
    "hyper_parameters": settings,
    "pytorch-lightning_version": pytorch_lightning.__version__,
}
torch.save(state, folder / "model.ckpt")
(folder.parent / "hparams.yaml").write_text(yaml.dump(settings))
