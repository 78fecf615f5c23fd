"""A limit on spend that calls in flight cannot carry a run past."""

import threading

from vision_models.messages import ModelStopped


class Budget:
    """A call holds its worst case from before it is sent until its true cost is known. Amounts are US dollars."""

    def __init__(self, limit: float | None = None, spent: float = 0) -> None:
        self.limit, self._spent = limit, spent
        self._held: list[float] = []
        self._changed = threading.Condition()

    def _fits(self, amount: float) -> bool:
        return self.limit is None or not amount or self._spent + sum(self._held) + amount <= self.limit

    def refusal(self, amount: float) -> ModelStopped:
        return ModelStopped(
            f"the budget of ${self.limit:g} is reached: ${self._spent:.4f} is spent or set aside, "
            f"and the next call could cost ${amount:.4f}"
        )

    def hold(self, amount: float) -> None:
        """Waits for the calls in flight, which mostly cost far less than they hold."""
        with self._changed:
            self._changed.wait_for(lambda: self._fits(amount) or not self._held)
            if not self._fits(amount):
                raise self.refusal(amount)
            self._held.append(amount)

    def settle(self, held: float, cost: float) -> None:
        with self._changed:
            self._held.remove(held)
            self._spent += cost
            self._changed.notify_all()

    def advance(self, amount: float) -> bool:
        """Count a batched call's worst case as spent, if it fits. Its true cost may be hours away."""
        with self._changed:
            fits = self._fits(amount)
            self._spent += amount if fits else 0
            return fits

    def refund(self, amount: float) -> None:
        with self._changed:
            self._spent -= amount
            self._changed.notify_all()
