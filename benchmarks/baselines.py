"""What a spaCy user could do with the same examples otherwise."""

from collections.abc import Sequence
from random import Random

import spacy
import torch
import transformers
from spacy.language import Language
from spacy.training import Example

from spacy_fewshot_ner.data.alignment import DocWords, align
from spacy_fewshot_ner.data.examples import LabelledText, Mention

STEPS = 100
BATCH = 4


class SpacyBaseline:
    nlp: Language

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def tag(self, texts: Sequence[str]) -> list[dict[Mention, float]]:
        docs = self.nlp.pipe(texts)
        return [{Mention(e.start_char, e.end_char, e.label_): 1.0 for e in d.ents} for d in docs]


class Ruler(SpacyBaseline):
    """Looks up the support set's mentions, ignoring letter case."""

    def adapt(self, support: Sequence[LabelledText]) -> None:
        self.nlp = spacy.blank(self.lang)
        ruler = self.nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"})
        ruler.add_patterns(
            [
                {"label": m.label, "pattern": x.text[m.start : m.end]}
                for x in support
                for m in x.mentions
            ]
        )


class SpacyNER(SpacyBaseline):
    """spaCy's `ner`, trained from nothing."""

    def adapt(self, support: Sequence[LabelledText]) -> None:
        spacy.util.fix_random_seed(0)
        self.nlp = spacy.blank(self.lang)
        self.nlp.add_pipe("ner")
        examples = []
        for text, mentions, _ in support:
            gold = self.nlp.make_doc(text)
            spans = (gold.char_span(*mention, alignment_mode="expand") for mention in mentions)
            gold.ents = spacy.util.filter_spans(spans)
            examples.append(Example(self.nlp.make_doc(text), gold))
        optimizer = self.nlp.initialize(lambda: examples)
        rng = Random(0)
        for _ in range(STEPS):
            self.nlp.update(rng.choices(examples, k=BATCH), sgd=optimizer, drop=0.1)


class FineTuned:
    """roberta-base with a BIO layer on each word's first piece, fully fine-tuned by AdamW."""

    name = "FacebookAI/roberta-base"

    def __init__(self, lang: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.make_doc = spacy.blank(lang).make_doc
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            self.name, add_prefix_space=True
        )

    def adapt(self, support: Sequence[LabelledText]) -> None:
        torch.manual_seed(0)
        self.labels = sorted({m.label for example in support for m in example.mentions})
        self.model = transformers.AutoModelForTokenClassification.from_pretrained(
            self.name, num_labels=1 + 2 * len(self.labels)
        ).train()
        examples = align(support, self.make_doc)
        optimizer = torch.optim.AdamW(self.model.parameters(), 1e-4, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, STEPS // 10, STEPS)
        rng = Random(0)
        for _ in range(STEPS):
            batch = rng.choices(examples, k=BATCH)
            logits = self._word_logits([example.passage.words for example in batch])
            tags = [torch.zeros(len(own), dtype=torch.long) for own in logits]
            for own, example in zip(tags, batch, strict=True):
                for start, end, label in example.mentions:
                    own[start:end] = 2 + 2 * self.labels.index(label)
                    own[start : start + 1] -= 1
            torch.nn.functional.cross_entropy(torch.cat(logits), torch.cat(tags)).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self.model.eval()

    @torch.no_grad()
    def tag(self, texts: Sequence[str]) -> list[dict[Mention, float]]:
        tagged = []
        for text in texts:
            words = DocWords(self.make_doc(text))
            (logits,) = self._word_logits([words.passage.words])
            found: list[Mention] = []
            previous = 0
            for n, tag in zip(words.tokens, logits.argmax(1).tolist(), strict=False):
                start, end = words.doc[n].idx, words.doc[n].idx + len(words.doc[n])
                if tag and tag % 2 == 0 and previous in (tag - 1, tag):
                    found[-1] = found[-1]._replace(end=end)
                elif tag:
                    found.append(Mention(start, end, self.labels[(tag - 1) // 2]))
                previous = tag
            tagged.append(dict.fromkeys(found, 1.0))
        return tagged

    def _word_logits(self, texts: list[tuple[str, ...]]) -> list[torch.Tensor]:
        inputs = self.tokenizer(
            list(map(list, texts)),
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        logits = self.model(**inputs).logits
        firsts = [inputs.word_ids(n) for n in range(len(texts))]
        return [
            own[[ids.index(word) for word in dict.fromkeys(ids) if word is not None]]
            for own, ids in zip(logits, firsts, strict=True)
        ]


BASELINES = {"entity_ruler": Ruler, "ner": SpacyNER, "fine-tuned": FineTuned}
