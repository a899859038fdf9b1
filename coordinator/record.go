package coordinator

import (
	"slices"

	"go.uber.org/zap"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
)

// loggedSteps bounds the lines of one commit, which may hold thousands of small steps.
const loggedSteps = 50

// record counts and logs commands that have just been committed.
func (l *leader) record(commands []ledger.Command) {
	type runKey struct {
		job   string
		index int
	}
	// The log has all of the commands by now, so a step's number is found by counting back.
	later, steps := map[runKey]int{}, 0
	for _, c := range commands {
		if c.Answer != nil {
			for _, i := range c.Runs {
				later[runKey{c.Job, i}]++
			}
		}
	}
	for _, c := range commands {
		j := l.log.Job(c.Job)
		l.recordOrder(c)
		if !j.Live() {
			continue
		}
		for _, i := range c.Runs {
			if c.Answer != nil {
				later[runKey{c.Job, i}]--
				steps++
				if steps > loggedSteps {
					continue
				}
			}
			l.recordRun(c, j.Spec.Runs[i].Name, j.Runs[i].Answers-later[runKey{c.Job, i}])
		}
	}
	l.metrics.steps.Add(float64(steps))
}

func (l *leader) recordOrder(c ledger.Command) {
	switch job := zap.String("job", c.Job); {
	case c.Submit != nil:
		l.logger.Info("job submitted", job, zap.String("name", c.Submit.Name), zap.Int("runs", len(c.Submit.Runs)))
	case c.Revive != nil:
		l.logger.Info("job revived from the store", job)
	case c.Adopt != 0:
		l.logger.Info("job goes on with new numerics", job, zap.Int("numerics", c.Adopt))
	case c.Pin != nil:
		l.logger.Info("plugin pinned", job, zap.Any("fingerprints", c.Pin))
	case c.Order != "":
		l.logger.Info("order committed", job, zap.String("order", string(c.Order)))
	}
}

func (l *leader) recordRun(c ledger.Command, run string, step int) {
	switch where := []zap.Field{zap.String("job", c.Job), zap.String("run", run), zap.Int("step", step)}; {
	case c.Answer != nil:
		l.logger.Info("step committed", where...)
	case c.Output != nil:
		l.logger.Info("run finished", where...)
	case c.Failure != "":
		l.logger.Warn("run failed", slices.Concat(where, []zap.Field{zap.String("failure", c.Failure)})...)
	}
}
