package numerics

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// lastReleased is the highest version of the numerics that a release has had. Its digests, and older ones, are final.
const lastReleased = 2

var update = flag.Bool("update", false, "record new runs, and changed ones if their version has not been released")

// digests maps the name of a run to the digest of its numbers.
type digests map[string]string

func TestScoresMoveOnlyWithTheVersion(t *testing.T) {
	tandem := findProgram(t)
	version := tandem.numerics(t)
	path := fmt.Sprintf("testdata/numerics-%d.txt", version)
	recorded := readDigests(t, path)
	computed := tandem.digests(t)

	problems := compare(recorded, computed, version, *update)
	for _, problem := range problems {
		t.Error(problem)
	}
	if *update && len(problems) == 0 {
		writeDigests(t, path, computed)
	}
}

// compare lists the differences that an update, if there is one, may not record.
func compare(recorded, computed digests, version int, updating bool) (problems []string) {
	var added, moved []string
	for name := range computed {
		if recorded[name] == "" {
			added = append(added, name)
		}
	}
	for name, digest := range recorded {
		if computed[name] != digest {
			moved = append(moved, name)
		}
	}
	switch {
	case len(moved) == 0:
	case version <= lastReleased:
		problems = append(problems, fmt.Sprintf(
			"numerics %d is released, and these runs have moved or gone: %s\nundo that, or raise job.Numerics and -update",
			version, some(moved)))
	case !updating:
		problems = append(problems, "these runs have moved or gone: "+some(moved)+"\nif that is meant, -update")
	}
	if len(added) > 0 && !updating {
		problems = append(problems, fmt.Sprintf("these runs are new: %s\nrecord them with -update", some(added)))
	}
	return problems
}

func some(names []string) string {
	const shown = 8
	slices.Sort(names)
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func readDigests(t *testing.T, path string) digests {
	t.Helper()
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	d := digests{}
	for line := range strings.Lines(string(text)) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		d[name] = digest
	}
	return d
}

func writeDigests(t *testing.T, path string, d digests) {
	t.Helper()
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(d)) {
		text = fmt.Appendln(text, d[name], name)
	}
	must(t, os.WriteFile(path, text, 0o666))
}

func TestAnUpdateAddsButNeverChangesWhatIsReleased(t *testing.T) {
	recorded := digests{"old": "1"}
	for name, c := range map[string]struct {
		computed digests
		version  int
		updating bool
		want     string
	}{
		"same":                     {digests{"old": "1"}, lastReleased, false, ""},
		"new":                      {digests{"old": "1", "new": "2"}, lastReleased, false, "are new: new"},
		"new, updating":            {digests{"old": "1", "new": "2"}, lastReleased, true, ""},
		"moved":                    {digests{"old": "2"}, lastReleased, false, "raise job.Numerics"},
		"moved, updating":          {digests{"old": "2"}, lastReleased, true, "raise job.Numerics"},
		"gone, updating":           {digests{}, lastReleased, true, "raise job.Numerics"},
		"moved in draft":           {digests{"old": "2"}, lastReleased + 1, false, "moved or gone: old"},
		"moved in draft, updating": {digests{"old": "2"}, lastReleased + 1, true, ""},
	} {
		got := strings.Join(compare(recorded, c.computed, c.version, c.updating), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
