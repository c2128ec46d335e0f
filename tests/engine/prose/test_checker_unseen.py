"""Model-written sentences that the checker was never adjusted to. Keep it so: they measure it."""

from repotell.engine.forges.citations import Source
from repotell.engine.prose.checker import Checker
from repotell.engine.prose.evidence import Evidence
from repotell.engine.text.sentences import is_prose

EVIDENCE = [
    Evidence("Project tidewatch. Release notes: 0.9.0, since 0.8.4."),
    Evidence("Breaking changes: `Gauge.read` now returns metres, not feet (#233)"),
    Evidence("Added: mqtt: Publish readings over MQTT with TLS 1.3 (#240)"),
    Evidence("Fixed: Daylight-saving changes duplicated one hour in NOAA imports"),
    Evidence("Performance: Cut start-up from 1200 ms to 300 ms on Raspberry Pi"),
    Evidence("Deprecated: the --legacy-csv option; use --format=csv"),
    Evidence(
        "func (s *Store) Compact(ctx context.Context) error {\n if s.size < minCompactBytes { return nil }\n"
        " return s.wal.Truncate()",
        Source("internal/store/compact.go", 40, 58),
    ),
    Evidence(
        "Oksana Hrytsenko, 2026-02-11: Keep 14 days of raw samples, because the SD card wore out",
        Source(commit="b71e04c9aa00112233445566778899aabbccddee"),
    ),
]
TRUE = """\
Tidewatch 0.9.0 can publish readings over MQTT.
Readings are now in metres, so check any code that calls `Gauge.read`.
Callers of Gauge.read() must convert from feet.
Connections are secured with TLS 1.3.
Startup on a Raspberry Pi drops from 1200 ms to 300 ms.
Boot time is much shorter on small devices.
NOAA imports no longer duplicate an hour when daylight saving changes.
Daylight-saving transitions are handled correctly.
Switch from `--legacy-csv` to `--format=csv`.
The legacy CSV option is deprecated.
Compaction is skipped when the store is smaller than `minCompactBytes` [7].
`Store.Compact` truncates the write-ahead log.
Otherwise, it calls `s.wal.Truncate()`.
See internal/store/compact.go:40-58 for details.
The WAL is truncated afterwards.
Oksana Hrytsenko limited raw samples to 14 days in b71e04c.
Retention is fourteen days.
Hrytsenko explains that the SD card wore out.
The change dates from 2026-02-11.
It was made in February 2026.
Wear on the SD card was the reason.
Operators should update their dashboards before upgrading.
Integrators get a new way to consume data.
Anyone importing from NOAA should re-run their imports.
Heads up: units have changed.
Please review your scripts (see #233).
This pre-1.0 release contains a breaking change.
Upgrading from 0.8.4 requires one code change.
Sensors, gauges and brokers all work as before.
Timestamps near the clock change are now unique.
Both features are optional.
Because of this, the store stays small.
However, feet are no longer returned.
In short, it's faster and safer.
Pi users will notice the difference.
MQTT brokers receive each reading.
Encrypted publishing is supported.
Returns `nil` if there is nothing to do.
Compact takes a `context.Context` and returns an error.
Maintainers plan to keep the new format.""".splitlines()
INVENTED = [
    "It supports AMQP too.",
    "Use `Gauge.readMetric` instead.",
    "See #241.",
    "Startup takes 250 ms.",
    "Dmitri reviewed it.",
    "It is in internal/store/wal.go.",
    "See compact.go:71.",
    "Pass --legacy-json.",
    "It landed in b71e04d.",
    "Version 0.9.1 fixes that.",
    "It uses TLS 1.2.",
    "Oksana Petrenko wrote it.",
    "It runs on Arduino.",
    "Set MAX_DAYS to change it.",
    "Retention is thirty days.",
    "Grafana dashboards need updating.",
    "It changed on 2026-03-11.",
    "Call store.Vacuum afterwards.",
    "Mail oksana@tide.example.",
    "It is documented in docs/mqtt.md.",
]


def test_true_sentences_are_kept():
    dropped = [sentence for sentence in TRUE if Checker(EVIDENCE).invention(sentence) or not is_prose(sentence)]
    assert len(dropped) <= 0.05 * len(TRUE), dropped


def test_inventions_are_dropped():
    assert [sentence for sentence in INVENTED if not Checker(EVIDENCE).invention(sentence)] == []
