package jobdir

import (
	"errors"
	"io/fs"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
)

// StatsFormat is the version of stats.json.
const StatsFormat = 1

// Stats are the facts about a job that may differ from one time to the next.
type Stats struct {
	Format    int       `json:"format"`
	Submitted time.Time `json:"submitted"`
	// Threads and the seconds are those of the command that ended the job. A cluster's job has only Seconds.
	Threads        int        `json:"threads,omitempty"`
	PrepareSeconds float64    `json:"prepare_seconds,omitempty"`
	Seconds        float64    `json:"seconds"`
	Runs           []RunStats `json:"runs"`
}

// RunStats count one run's committed work, over all the commands that had a part in it.
type RunStats struct {
	Name  string    `json:"name"`
	Ended time.Time `json:"ended"`
	Asks  int       `json:"asks"`
	Tasks int64     `json:"tasks"`
	job.Counts
	TaskSeconds float64 `json:"task_seconds"`
	// FinishSeconds is the part of TaskSeconds that came after the search.
	FinishSeconds float64 `json:"finish_seconds"`
	Failure       string  `json:"failure,omitempty"`
}

// NewStats returns the part of the statistics that the coordinator knows.
func NewStats(spec *job.Spec, status job.Status) Stats {
	stats := Stats{Format: StatsFormat, Submitted: status.Submitted}
	for i, run := range status.Runs {
		stats.Runs = append(stats.Runs, RunStats{
			Name: spec.Runs[i].Name, Ended: run.EndedAt.UTC(), Asks: run.Answers, Tasks: run.Effort.Tasks,
			Counts: run.Effort.Counts, TaskSeconds: run.Effort.Busy.Seconds(),
			FinishSeconds: run.Effort.Finishing.Seconds(), Failure: run.Failure,
		})
	}
	return stats
}

// WriteStats writes stats.json, unless the command that ended the job has done so and the file is intact.
func (d *Dir) WriteStats(stats Stats) error {
	if kept, _ := LoadStats(d.path); kept != nil {
		return nil
	}
	text, err := indented(stats)
	if err != nil {
		return err
	}
	sums := d.loadChecksums()
	sums[statsFile] = checksumOf(text)
	if err := d.write(d.state(sumsFile), []byte(sums.String())); err != nil {
		return err
	}
	return d.write(d.file(statsFile), text)
}

// DropStats makes way for the statistics of a job that goes on after it had ended.
func (d *Dir) DropStats() error { return remove(d.file(statsFile)) }

// LoadStats returns the statistics in a job's folder, or nil if it has none.
func LoadStats(path string) (*Stats, error) {
	stats, err := load[Stats](path, statsFile, StatsFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return stats, err
}
