"""The shape of work that `machine.without_gil` can run."""


class Job:
    def run(self) -> int:
        """Do the work, touching no Python object."""
        raise NotImplementedError
