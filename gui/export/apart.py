"""Parts of an export that would hold up the window even from another thread."""

from collections.abc import Callable

from lilyhop.engine.run.job import Job, Progress, Result


def in_a_process(work: Callable[[Progress], Result], progress: Progress) -> Result:
    """`work` must be picklable, and should write no file: cancelling gives it no time to clear up."""
    job = Job(work, heavy=True)
    try:
        while not job.wait(0.05):
            progress(job.fraction or 0)
    finally:
        job.cancel()
    return job.result()
