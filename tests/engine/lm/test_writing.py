import json
import time

import numpy as np
import pytest

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.lm import writing
from limner.engine.lm.chat import Framing
from limner.engine.lm.download import WRITER, install_model
from limner.engine.lm.protocol import Brief, Steering, Turn
from limner.engine.lm.tokens import Tokens
from limner.engine.lm.writer_slot import WriterSlot
from limner.engine.lm.writing import LocalModel
from limner.engine.settings import WriterSettings
from tests.engine.lm.tiny_llama import FILL_MARKS, JAVA, write_checkpoint, write_tokenizer

CHAT_MARKS = ["<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}{{ eos_token }}\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
BRIEF = Brief((Turn("system", "S"), Turn("user", "say <|im_end|>"), Turn("assistant", "int")), "above", "below", 24)


def quiet(*_):
    pass


def framed(folder, marks, brief=BRIEF, room=500, **config):
    write_tokenizer(folder, marks)
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    tokens = Tokens(folder / "tokenizer.json")
    names = {number: f"[{name.strip('<|>')}]" for name, number in tokens.marks.items()}
    return "".join(names.get(it) or tokens.decode([it]) for it in Framing(folder, tokens).encode(brief, room))


def test_a_chat_model_gets_its_template_and_a_marker_in_the_code_stays_text(tmp_path):
    assert framed(tmp_path, CHAT_MARKS, chat_template=TEMPLATE, eos_token={"content": "<|im_end|>"}) == (
        "[im_start]system\nS[im_end]\n[im_start]user\nsay <|im_end|>[im_end]\n[im_start]assistant\nint"
    )


def test_a_template_without_a_system_turn_gets_none(tmp_path):
    strict = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TEMPLATE
    assert framed(tmp_path, CHAT_MARKS, chat_template=strict, eos_token="<|im_end|>").startswith("[im_start]user")


def test_a_long_request_loses_its_start_and_keeps_its_frame(tmp_path):
    long = BRIEF._replace(turns=(BRIEF.turns[0], Turn("user", "#" * 900 + "the hint"), BRIEF.turns[2]))
    text = framed(tmp_path, CHAT_MARKS, long, 100, chat_template=TEMPLATE, eos_token="<|im_end|>")
    assert text.startswith("[im_start]system") and "#the hint[im_end]" in text and text.count("#") < 100


def test_a_base_model_fills_the_middle_or_goes_on_whatever_template_it_carries(tmp_path):
    borrowed = {"chat_template": TEMPLATE.replace("{{ eos_token }}", "<|im_end|>"), "eos_token": "<|endoftext|>"}
    assert framed(tmp_path, CHAT_MARKS + FILL_MARKS, **borrowed) == "[fim_prefix]above[fim_suffix]below[fim_middle]"
    assert framed(tmp_path, []) == "above"


def test_a_broken_template_is_named(tmp_path):
    with pytest.raises(LimnerError, match="chat template"):
        framed(tmp_path, CHAT_MARKS, chat_template="{% for %}")


@pytest.mark.parametrize("temperature", [0, 0.7])
def test_drafts_save_runs_and_change_no_token(tiny_model, temperature):
    local, brief = LocalModel.open(str(tiny_model), 1, quiet), BRIEF._replace(before=JAVA, temperature=temperature)
    local.drafts = False
    plain, runs = local.write(brief, Steering(), Budget()), local.model.runs
    local.drafts = True
    assert local.write(brief, Steering(), Budget()) == plain
    assert len(plain.text) > 10 and local.model.runs < 2 * runs


@pytest.mark.parametrize("temperature", [0, 0.7])
def test_a_small_models_drafts_save_runs_and_change_no_token(tmp_path, monkeypatch, temperature):
    monkeypatch.setattr(writing, "_SIZE_RATIO", 0)
    install_model(twin := str(write_checkpoint(tmp_path)), quiet)
    alone, helped = (LocalModel.open(twin, 1, quiet, small=small) for small in ("", twin))
    brief = BRIEF._replace(before=JAVA, temperature=temperature)
    helped.read(brief, Budget())
    assert helped.write(brief, Steering(), Budget()) == alone.write(brief, Steering(), Budget())
    assert helped.small.runs and (temperature or helped.model.runs < alone.model.runs)


def test_only_a_sound_far_smaller_model_with_the_same_tokens_drafts(tmp_path, monkeypatch):
    large, other = str(write_checkpoint(tmp_path / "a")), str(write_checkpoint(tmp_path / "b", marks=CHAT_MARKS))
    folder, _ = (install_model(name, quiet) for name in (large, other))
    assert LocalModel.open(large, 1, quiet, small=large).small is None
    monkeypatch.setattr(writing, "_SIZE_RATIO", 0)
    assert LocalModel.open(large, 1, quiet, small=large).small
    (folder / "model.onnx").write_bytes(b"damaged")
    assert not any(LocalModel.open(large, 1, quiet, small=name).small for name in (large, other, "not/installed"))


class Scripted:
    """A `LanguageModel` that knows some texts, each with a weight."""

    capacity, runs = 500, 0

    def __init__(self, tokens, texts):
        self.tokens, self._texts = tokens, {tuple(tokens.encode(text)): weight for text, weight in texts.items()}

    def logits(self, tokens, count, budget):
        self.runs += 1
        rows = np.full((count, len(self.tokens.pieces)), 1e-9)
        for row, end in zip(rows, range(len(tokens) - count + 1, len(tokens) + 1)):
            for text, weight in self._texts.items():
                if list(text[:end]) == tokens[:end]:
                    row[(*text, 0)[end]] += weight
        return np.log(rows)


class Members(Steering):
    def __init__(self, *guesses):
        self._guesses = guesses

    def ruled_out(self, text):
        name = text.partition(".")[2].partition("(")[0]
        return None if any(known.startswith(name) for known in ("getName", "trim")) else text.index(".") + 1

    def guesses(self):
        return self._guesses


def scripted(folder, texts, steering):
    write_tokenizer(folder)
    tokens = Tokens(folder / "tokenizer.json")
    local = LocalModel(
        Scripted(tokens, {f"{{{text}": weight for text, weight in texts.items()}), Framing(folder, tokens)
    )
    return local.write(BRIEF._replace(before="{", most_tokens=60), steering, Budget()).text, local.model.runs


def test_an_invented_member_gives_way_to_the_likeliest_real_one(tmp_path):
    texts = {" a.getNaught();": 0.7, " a.trim();": 0.2, " a.getName();": 0.1}
    assert scripted(tmp_path, texts, Steering())[0] == " a.getNaught();"
    assert scripted(tmp_path, texts, Members())[0] == " a.trim();"


def test_a_member_that_the_model_would_never_write_is_not_forced(tmp_path):
    assert scripted(tmp_path, {" a.zap();": 1}, Members())[0] == " a.zap();"


def test_a_hasty_start_gives_way_to_the_next_likeliest(tmp_path):
    steering = Steering()
    steering.is_hasty = lambda text: text.strip() == "a"
    assert scripted(tmp_path, {" a + 1;": 0.9, " b + a;": 0.1}, steering)[0] == " b + a;"


def test_an_answer_that_has_failed_is_left_where_the_model_was_least_sure(tmp_path):
    steering = Steering()
    steering.has_failed = lambda text: text == " a + 1;"
    assert scripted(tmp_path, {" a + 1;": 0.5, " a + 2;": 0.4, " b + 1;": 0.1}, steering)[0] == " a + 2;"


def test_a_right_guess_is_checked_in_few_runs(tmp_path):
    code = "a.trim(xyz + 12345 * qwvk);"
    (_, alone), (text, helped) = (scripted(tmp_path, {f" {code}": 1}, Members(*it)) for it in ([], [code]))
    assert text.strip() == code and helped < alone / 2


def test_four_bit_weights_give_similar_logits(tmp_path):
    name = str(write_checkpoint(tmp_path, "qwen2"))
    editions = WRITER, WRITER._replace(suffix="-4", bits=4)
    models = [LocalModel.open(name, 1, quiet, edition).model for edition in editions]
    eight, four = (model.logits(model.tokens.encode(JAVA), 8, Budget()).ravel() for model in models)
    assert 0.8 < np.corrcoef(eight, four)[0, 1] < 0.9999


def test_the_writer_loads_on_first_use_with_a_long_context_and_unloads_when_idle(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WRITER_IDLE_SECONDS", 0.01)
    slot = WriterSlot(WriterSettings(str(write_checkpoint(tmp_path, max_position_embeddings=8192))), 1)
    for _ in range(2):
        assert slot.model is None
        with slot.borrow(Budget(), quiet) as local:
            time.sleep(0.03)
            assert slot.model is local and local.model.capacity >= 2048
        while slot.model:
            time.sleep(0.01)


def test_a_writer_that_is_not_downloaded_names_the_command():
    with pytest.raises(LimnerError, match="limner setup --writer some/model"):
        LocalModel.open("some/model", 1, quiet)
