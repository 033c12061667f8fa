"""The work in hand-written PyTorch: in place where there is no gradient, and with the fused Adam."""

from collections.abc import Callable

import torch
from common import Result, binary, images, labels, reconstruction_error, seconds
from torch import Tensor
from torch.nn import functional as F

torch.manual_seed(0)
torch.set_flush_denormal(True)


def rbm(batch: int) -> Result:
    data = torch.from_numpy(binary("train"))
    w, b, c = 0.01 * torch.randn(784, 500), torch.zeros(784), torch.zeros(500)
    x, h = torch.empty(2 * batch, 784), torch.empty(2 * batch, 500)
    x0, x1, h0, h1 = x[:batch], x[batch:], h[:batch], h[batch:]
    signs = torch.tensor([0.06 / batch, -0.06 / batch]).repeat_interleave(batch)

    @torch.inference_mode()
    def epoch() -> None:
        for rows in torch.randperm(len(data)).view(-1, batch):
            torch.index_select(data, 0, rows, out=x0)
            torch.addmm(c, x0, w, out=h0).sigmoid_()
            p = torch.addmm(b, torch.rand_like(h0).lt_(h0), w.T).sigmoid_()
            x1.uniform_().lt_(p)
            torch.addmm(c, x1, w, out=h1).sigmoid_()
            b.addmv_(x.T, signs)
            c.addmv_(h.T, signs)
            w.addmm_(x.T, h.mul_(signs[:, None]))

    return seconds(epoch), reconstruction_error(w.T.numpy(), b.numpy(), c.numpy())


def adam_epoch(parameters: list[Tensor], loss: Callable[[Tensor], Tensor]) -> float:
    """Times 500 batches of 100, at a rate that is constant for half of them and then falls to zero."""
    adam = torch.optim.Adam(parameters, fused=True)

    def epoch() -> None:
        for step, rows in enumerate(torch.randperm(50000).view(-1, 100)):
            adam.param_groups[0]["lr"] = 0.003 * min(1, 2 - step / 250)
            adam.zero_grad()
            loss(rows).backward()
            adam.step()

    return seconds(epoch)


def cae() -> Result:
    data, test = torch.from_numpy(images("train")[:50000]), torch.from_numpy(images("t10k"))
    w = torch.nn.init.xavier_uniform_(torch.empty(1000, 784)).requires_grad_()
    b, c = data.mean(0).logit(1e-3).requires_grad_(), torch.zeros(1000, requires_grad=True)

    def loss(rows: Tensor) -> Tensor:
        x = data[rows]
        h = F.linear(x, w, c).sigmoid()
        contraction = (h * (1 - h)).square().sum(0) @ (w * w).sum(1)  # ‖J‖² in closed form
        return F.binary_cross_entropy_with_logits(torch.addmm(b, h, w), x, reduction="sum") + 0.5 * contraction

    taken = adam_epoch([w, b, c], loss)
    with torch.no_grad():
        return taken, 100 * float(F.mse_loss(torch.addmm(b, F.linear(test, w, c).sigmoid(), w).sigmoid(), test))


def mlp() -> Result:
    data, classes = torch.from_numpy(images("train")), torch.from_numpy(labels("train"))
    mean = data[:50000].mean(0)  # ours centres its inputs too
    data -= mean
    layers = [torch.nn.Linear(784, 1000), torch.nn.Linear(1000, 1000), torch.nn.Linear(1000, 10)]
    for layer in layers:
        torch.nn.init.xavier_uniform_(layer.weight)
    net = torch.nn.Sequential(layers[0], torch.nn.Sigmoid(), layers[1], torch.nn.Sigmoid(), layers[2])
    taken = adam_epoch(list(net.parameters()), lambda rows: F.cross_entropy(net(data[rows]), classes[rows]))
    with torch.no_grad():
        wrong = net(torch.from_numpy(images("t10k")) - mean).argmax(1).numpy() != labels("t10k")
    return taken, 100 * float(wrong.mean())
