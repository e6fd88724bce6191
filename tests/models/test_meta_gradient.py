import math

import pytest
import torch

from spacy_fewshot_ner.meta.learner import LabelledWords, Learner, LearnerShape
from spacy_fewshot_ner.models.detector import sentence_losses
from spacy_fewshot_ner.models.maml import inner_loop
from spacy_fewshot_ner.models.ridge import Ridge
from spacy_fewshot_ner.models.words import Words


def test_meta_gradient_of_a_quadratic_worked_out_by_hand():
    # Support loss 3(w - 1)² has gradient 6(w - 1), so each step of size a multiplies w - 1 by
    # 1 - 6a. From w = 3 with a = 0.1 twice: 1 + 2 * 0.4² = 1.32.
    # Query loss (w' - 2)² has slope -1.36 there. dw'/dw = 0.4², and dw'/da = 2 * -6 * 0.4.
    weight = torch.tensor(3.0, requires_grad=True)
    sizes = torch.tensor([0.1, 0.1], requires_grad=True)
    adapted = inner_loop(weight, lambda w: 3 * (w - 1) ** 2, sizes)
    ((adapted - 2) ** 2).backward()
    assert (weight.item(), adapted.item()) == pytest.approx((3, 1.32))
    assert weight.grad.item() == pytest.approx(-1.36 * 0.16)
    assert sizes.grad.tolist() == pytest.approx([-1.36 * -4.8] * 2)


def small_episode():
    torch.manual_seed(0)
    learner = Learner(6, LearnerShape(context=2, hidden=4)).double()
    for parameter in learner.parameters():  # Equal weights would tie for the largest loss.
        parameter.data += 0.1 * torch.randn_like(parameter)
    vectors = torch.randn(22, 6, dtype=torch.double, requires_grad=True)
    spans, labels = torch.tensor([[0, 2], [3, 4], [6, 9]]), torch.tensor([0, 1, 0])

    def parts():
        support, query = (Words.of(x, [5, 5]) for x in (vectors[:10], vectors[10:20]))
        names = vectors[20:].split(1)
        return LabelledWords(support, spans, labels), names, LabelledWords(query, spans, labels)

    return learner, vectors, parts


def test_meta_gradient_through_both_inner_loops_matches_finite_differences():
    learner, vectors, parts = small_episode()

    def loss():
        support, names, query = parts()
        task = learner.adapt(support, names)
        typing = learner.typer(learner.typer.features(query.words, query.spans), task.typer)
        return learner.detector(query.words, task.detector).sin().sum() + typing.logits.sin().sum()

    for tensor in (vectors, *learner.detector.parameters(), *learner.typer.parameters()):
        (gradient,) = torch.autograd.grad(loss(), tensor)
        direction = torch.randn_like(tensor)
        with torch.no_grad():
            tensor += 1e-6 * direction
            higher = loss()
            tensor -= 2e-6 * direction
            slope = (higher - loss()) / 2e-6
            tensor += 1e-6 * direction
        assert (gradient * direction).sum().item() == pytest.approx(
            slope.item(), rel=1e-4, abs=1e-6
        )


@torch.no_grad()
def test_inner_steps_move_the_task_weights_and_never_the_meta_learned_ones():
    learner, _, parts = small_episode()
    support, names, _ = parts()
    before = {name: value.clone() for name, value in learner.state_dict().items()}
    task = learner.adapt(support, names)
    assert all(value.equal(before[name]) for name, value in learner.state_dict().items())

    for half in (learner.detector, learner.typer):
        half.log_step_sizes.fill_(-math.inf)
    unmoved = learner.adapt(support, names)
    assert not task.detector.allclose(unmoved.detector)
    assert not task.typer.scale.allclose(unmoved.typer.scale)


def test_the_detector_loss_is_the_mean_plus_a_multiple_of_the_largest():
    logits = torch.tensor([[0.5, 0.5], [0.25, 0.75], [0.1, 0.9]]).log()
    losses = sentence_losses(logits, torch.tensor([0, 0, 0]), torch.tensor([0, 0, 1]), 5.0)
    expected = [(math.log(2) + math.log(4)) / 2 + 5 * math.log(4), 6 * math.log(10)]
    assert losses.tolist() == pytest.approx(expected)


@pytest.mark.parametrize("rows", [3, 12])
def test_ridge_in_the_dual_and_in_the_primal(rows):
    torch.manual_seed(0)
    inputs, targets, values = torch.randn(rows, 6), torch.randn(rows, 2), torch.randn(6, 2)
    weights = torch.rand(rows, 1) + 0.1
    inverse = (inputs.T @ (weights * inputs) + 0.5 * torch.eye(6)).inverse()
    ridge = Ridge(inputs, torch.tensor(0.5), weights)
    assert ridge.fit(targets).allclose(inverse @ inputs.T @ (weights * targets), atol=1e-4)
    assert ridge.solve(values).allclose(inverse @ values, atol=1e-4)
