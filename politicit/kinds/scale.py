"""What the kinds share whose answers lie on a scale: numbers, and labels in their order."""

from abc import abstractmethod

from politicit.kinds.codes import Codes, Floats
from politicit.kinds.kind import Kind


class Scale(Kind):
    """A kind whose answers have distances. The errors and the correlations take these."""

    @property
    @abstractmethod
    def width(self) -> float:
        """The distance between the scale's ends."""

    @abstractmethod
    def as_numbers(self, codes: Codes) -> Floats:
        """Each answer's place on the scale."""

    def invented_distances(self) -> tuple[Codes, Codes]:
        """An invented run with errors both small and large."""
        return self.invented_run()
