import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import SUPPORT, TEXTS, entities, pipeline, python, results
from spacy.tokens import DocBin

FOUND = [("ibuprofen", "DRUG"), ("migraine", "CONDITION")]
FILLER = "We waited for a long time and then we went home. "
MIXED = [*TEXTS, "", FILLER * 30 + TEXTS[0], "Aspirin", " ", *(text.upper() for text in TEXTS)]


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "\x00", "\u200b", "<s> [SEP]"])
def test_texts_without_words(text, fast):
    doc = fast(text)
    assert doc.ents == ()
    assert doc.spans["fewshot_ner"].attrs["scores"] == []


def test_a_token_longer_than_many_windows_hides_nothing(fast):
    doc = fast(f"{TEXTS[0]} {'x7-' * 1000} {'q' * 3000} {TEXTS[0]}")
    assert entities(doc).count(FOUND[0]) == 2


def test_a_million_characters(toy, cli, tmp_path):
    cli("train", toy.config, "-o", tmp_path)
    nlp = pipeline(toy.support, tmp_path)
    text = "we found the old hammer near a dog and then lost some. " * 18_181
    doc = nlp(text.ljust(1_000_000))
    assert {ent.start_char // 1000 for ent in doc.ents} == set(range(1000))


@pytest.mark.parametrize(
    "text",
    [
        "Ana  takes   ibuprofen\tfor her migraine  .",
        "\r\n  Ana takes ibuprofen\r\nfor her migraine\r\n",
        "Rene\u0301e 👩\u200d⚕️ takes ibuprofen for her migraine 😩",
        "Ana\u00a0takes\u00a0ibuprofen for her\n\nmigraine.",
    ],
)
def test_whitespace_accents_and_emoji_keep_offsets_right(text, base):
    assert [(text[e.start_char : e.end_char], e.label_) for e in base(text).ents] == FOUND


def test_an_entity_is_found_wherever_it_falls_against_a_window_s_edge(fast):
    words = (FILLER * 26).split()
    texts = [
        " ".join([*words[:n], ". She has high blood pressure .", *words[n:]])
        for n in range(120, 175)
    ]
    assert all(("high blood pressure", "CONDITION") in entities(doc) for doc in fast.pipe(texts))


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_a_text_s_entities_do_not_depend_on_its_batch(precision):
    nlp = pipeline(precision=precision)
    alone = [results(nlp, [text])[0] for text in MIXED]
    assert [entities(nlp(text)) for text in MIXED] == [entities(doc) for doc in nlp.pipe(MIXED)]
    for size in (1, 2, 5, 1000):
        assert results(nlp, MIXED, batch_size=size) == alone


def test_span_getters_set_the_context_and_lose_no_words():
    def with_getter(**getter):
        return pipeline(model={"get_spans": getter})

    strided = with_getter(
        **{"@span_getters": "spacy-transformers.strided_spans.v1"}, window=8, stride=12
    )
    assert entities(strided(f"{TEXTS[0]} {TEXTS[0]}")).count(FOUND[0]) == 2

    nlp = with_getter(**{"@span_getters": "spacy-transformers.sent_spans.v1"})
    nlp.add_pipe("sentencizer", first=True)
    assert entities(nlp(FILLER + TEXTS[0])) == FOUND


def test_four_threads_share_a_pipeline(fast):
    expected = results(fast, MIXED)
    with ThreadPoolExecutor(4) as pool:
        for n, got in enumerate(pool.map(lambda n: results(fast, MIXED[n:]), range(12))):
            assert got == expected[n:]


PROCESSES = """
import multiprocessing, sys
import spacy, torch

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    torch.set_num_threads(2)
    nlp = spacy.blank("en")
    nlp.add_pipe("fewshot_ner", config={"checkpoint": "fast"}).adapt(sys.argv[2])

    def run(**options):
        return [
            (str(doc.ents), [round(x, 2) for x in doc.spans["fewshot_ner"].attrs["scores"]])
            for doc in nlp.pipe([text * 40 for text in sys.argv[3:]], **options)
        ]

    expected = run()
    assert expected[0][1] and run(n_process=2, batch_size=2) == expected
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_after_the_parent_has_tagged(method, fast, tmp_path):
    (tmp_path / "script.py").write_text(PROCESSES)
    assert python(tmp_path / "script.py", method, SUPPORT, *TEXTS).returncode == 0


def test_scores_survive_docbin(fast):
    doc = fast(TEXTS[0])
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(fast.vocab)
    assert len(copy.spans["fewshot_ner"]) == 2
    assert (
        list(copy.spans["fewshot_ner"].attrs["scores"]) == doc.spans["fewshot_ner"].attrs["scores"]
    )


def test_labels_outlive_a_memory_zone_and_nothing_else_does():
    nlp = pipeline()
    with nlp.memory_zone():
        nlp.get_pipe("fewshot_ner").adapt(
            [{"text": "He takes aspirin.", "entities": {"PILL": ["aspirin"]}}]
        )
    assert "PILL" in nlp.vocab.strings

    def stream(round):
        with nlp.memory_zone():
            texts = (f"Visitor v{round}x{n} takes aspirin." for n in range(100))
            assert all(("aspirin", "PILL") in entities(doc) for doc in nlp.pipe(texts))
        gc.collect()
        return len(nlp.vocab.strings), tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        sizes = [stream(round) for round in range(6)]
    finally:
        tracemalloc.stop()
    assert sizes[-1][0] == sizes[1][0]
    # What remains is the bounded store of words' pieces, at about 300 bytes for each new word.
    assert sizes[-1][1] - sizes[1][1] < 400 * 500
