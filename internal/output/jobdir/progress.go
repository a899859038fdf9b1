package jobdir

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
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
	if err == nil && j.dir.writeUnsynced(j.dir.state(progressFile), text) == nil {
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
	p, err := loadOptional[Progress](file, Format)
	if p != nil && (p.Spec == nil || len(p.Status.Runs) != len(p.Spec.Runs)) {
		return nil, fmt.Errorf("%s is damaged", file)
	}
	return p, err
}

// StoreOf returns the folder of the object store in a job's folder.
func StoreOf(path string) string { return (&Dir{path: path}).Store() }
