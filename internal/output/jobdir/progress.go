package jobdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

// Progress is where an unfinished job stands. The log cannot be read while a run holds it,
// so the run keeps this note for the job's report. Nothing resumes from it, and it is not synced.
type Progress struct {
	Format int        `json:"format"`
	Spec   *job.Spec  `json:"spec"`
	Status job.Status `json:"status"`
}

// restPerNote times the cost of a note must pass before the next, which bounds their share of a core.
const restPerNote = 200

// A Journal keeps a folder's Progress up to date.
type Journal struct {
	dir    *Dir
	latest Progress
	// noted and seen count the job's answers and ended runs, from 1.
	noted, seen int
	next        time.Time
}

// Journal returns one for the job that has claimed the folder.
func (d *Dir) Journal(spec *job.Spec) *Journal {
	return &Journal{dir: d, latest: Progress{Format: Format, Spec: spec}}
}

// Note takes the job's status, and writes it unless the last note is recent.
func (j *Journal) Note(status job.Status, now time.Time) {
	if status.State != job.Running {
		j.seen = j.noted // the result is about to be written
		return
	}
	j.latest.Status = status
	j.seen = 1
	for _, run := range status.Runs {
		j.seen += run.Answers
		if run.Ended() {
			j.seen++
		}
	}
	if !now.Before(j.next) {
		j.Flush()
	}
}

// Flush writes the latest status, if it is news. A failure costs only the report of an unfinished job.
func (j *Journal) Flush() {
	if j.seen == j.noted {
		return
	}
	began := time.Now()
	text, err := json.Marshal(j.latest)
	if err == nil && j.dir.writeUnsynced(j.dir.state(progressFile), withChecksum(text)) == nil {
		j.noted = j.seen
	}
	// One slow write must not hold the next back for long.
	j.next = began.Add(min(restPerNote*time.Since(began), 5*time.Second))
}

// DropProgress says that the folder's result is the latest news of its job.
func (d *Dir) DropProgress() error { return remove(d.state(progressFile)) }

// LoadProgress returns the note in a folder, or nil if there is none. It needs no lock.
func LoadProgress(path string) (*Progress, error) {
	file := (&Dir{path: path}).state(progressFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	damaged := fmt.Errorf("%s %w: %s", file, ErrDamaged, (&Dir{path: path}).wayToRestore())
	if !intact(text) {
		return nil, damaged
	}
	p, err := versioned.Decode[Progress](text, Format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if p.Spec == nil || len(p.Status.Runs) != len(p.Spec.Runs) {
		return nil, damaged
	}
	return p, nil
}

const checksumKey = `{"sha256":"`

// withChecksum gives a JSON object a first key, with the checksum of all that follows it.
func withChecksum(object []byte) []byte {
	rest := object[len("{"):]
	return fmt.Appendf(nil, `%s%s",%s`, checksumKey, checksumOf(rest), rest)
}

// intact takes an object without that key on trust: earlier releases wrote none.
func intact(object []byte) bool {
	object, checked := bytes.CutPrefix(object, []byte(checksumKey))
	sum, rest, _ := bytes.Cut(object, []byte(`",`))
	return !checked || string(sum) == checksumOf(rest)
}

// StoreOf returns the folder of the object store in a job's folder.
func StoreOf(path string) string { return (&Dir{path: path}).Store() }
