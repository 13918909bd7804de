"""Time `index` from a job's results, and a warm `relations` in the library that it makes.

    python benchmarks/library_relations.py ABSTRACTS WORK [--papers 100000] [--sample 300]

`general` annotates a sample of the abstracts, and copies of these pad the job to its size. The
library stays in WORK for the next run. Delete it to time `index` again.
"""

import argparse
import statistics
import time
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import biosift

ROWS = 1_000


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def count(items):
    return sum(1 for _ in items)


def build(arguments, library):
    extractor = biosift.Extractor.load(threads=arguments.threads)
    texts = [each.text for each in islice(biosift.read(arguments.abstracts), arguments.sample)]
    extractor(texts[0])
    annotating, sample = timed(lambda: list(extractor.pipe(texts)))
    job = arguments.work / "job.jsonl.gz"
    copies = enumerate(islice(cycle(sample), arguments.papers), 10_000_000)
    biosift.write((replace(each, id=str(n), meta={"pmid": str(n)}) for n, each in copies), job)
    reading, _ = timed(lambda: count(biosift.read(job)))
    indexing, _ = timed(lambda: library.add(biosift.read(job)))
    rate, size = arguments.papers / indexing, library.path.stat().st_size / arguments.papers
    print(
        f"index from a job: {rate:,.0f} papers a second, {rate * annotating / len(sample):.0f} "
        f"times the rate of annotating and {reading / indexing:.2f} times that of reading alone; "
        f"{size / 1000:.1f} kB a paper"
    )


def main(arguments):
    arguments.work.mkdir(parents=True, exist_ok=True)
    library = biosift.Library(arguments.work / f"relations-{arguments.papers}.db")
    if len(library) < arguments.papers:
        build(arguments, library)
    rows = list(islice(library.relations(), 5 * ROWS))
    linked = [name for name, _ in Counter(r.target_name for r in rows if r.target_id).most_common()]
    [(unlinked, _)] = Counter(row.target for row in rows if not row.target_id).most_common(1)
    print(f"{len(library):,} papers; the first {ROWS:,} rows, as the median of three runs:")
    for target in dict.fromkeys(("VEGF", linked[0], linked[len(linked) // 2], unlinked)):

        def first_rows(target=target):
            return list(islice(library.relations(target=target), ROWS))

        found = first_rows()
        seconds = statistics.median(timed(first_rows)[0] for _ in range(3))
        papers = len({row.id for row in found})
        print(f"  {target}: {seconds:.2f} s for {len(found):,} rows of {papers:,} papers")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--papers", type=int, default=100_000)
    parser.add_argument("--sample", type=int, default=300)
    parser.add_argument("--threads", type=int)
    main(parser.parse_args())
