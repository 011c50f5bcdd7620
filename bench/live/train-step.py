"""Takes one step of TRL's SFT and DPO trainers on the output of `toolmend export --format trl`.

Arguments: the pairs, a model's folder, and a chat template that has tool calls.
"""
import json
import math
import pathlib
import sys
import tempfile

from datasets import Dataset, Features, Json, List
from transformers import AutoTokenizer
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

file, model, template = sys.argv[1:]
features = Features({name: List(Json()) for name in ["prompt", "chosen", "rejected", "tools"]})
rows = [json.loads(line) for line in open(file, encoding="utf-8")]
pairs = Dataset.from_list([{name: row[name] for name in features} for row in rows], features=features)
examples = pairs.remove_columns("rejected").rename_column("chosen", "completion")

tokenizer = AutoTokenizer.from_pretrained(model)
tokenizer.chat_template = pathlib.Path(template).read_text()
settings = {"max_steps": 1, "per_device_train_batch_size": 1, "use_cpu": True, "bf16": False, "save_strategy": "no"}

for trainer_class, config_class, dataset in [(SFTTrainer, SFTConfig, examples), (DPOTrainer, DPOConfig, pairs)]:
    with tempfile.TemporaryDirectory() as folder:
        config = config_class(folder, logging_steps=1, **settings)
        trainer = trainer_class(model, args=config, train_dataset=dataset, processing_class=tokenizer)
        trainer.train()
    step = trainer.state.log_history[0]
    # A template that drops the calls makes both replies alike, and then there is no gradient.
    assert math.isfinite(step["loss"]) and step["grad_norm"] > 0, step
    print(f"{trainer_class.__name__}: {len(trainer.train_dataset)} of {len(rows)} rows taken, loss {step['loss']:.3f}")
