//go:build full

package upgrade

import (
	"bufio"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func testFinishedFolders(t *testing.T, release, present program) {
	for _, s := range slices.Concat(searches, models) {
		t.Run(s.name, func(t *testing.T) {
			j := s.write(t, 150)
			original := release.finish(t, j)
			dir := copyOf(t, original)
			expectSameUse := func(command string, flags ...string) {
				t.Helper()
				got := present.run(t, append([]string{command, dir, j.table}, flags...)...)
				want := release.run(t, append([]string{command, original, j.table}, flags...)...)
				expectEqual(t, command+" "+strings.Join(flags, " "), got.stdout, want.stdout)
			}
			expectSameUse("transform")
			for _, run := range choicesIn(t, original).Runs {
				expectSameUse("predict", "--run", run.Name)
			}

			must(t, os.Remove(filepath.Join(dir, "report.html")))
			present.run(t, "report", dir)
			if best := choicesIn(t, original).Best; !strings.Contains(readFile(t, dir, "report.html"), best) {
				t.Errorf("the new report does not name the best run, %s", best)
			}

			// Lost files come back from the log and the store.
			must(t, os.Remove(filepath.Join(dir, "result.json")))
			must(t, os.Remove(filepath.Join(dir, "stats.json")))
			must(t, os.RemoveAll(filepath.Join(dir, "models")))
			present.run(t, "run", j.plan, "--out", dir)
			expectEqual(t, "the restored result", choicesIn(t, dir), choicesIn(t, original))
			expectEqual(t, "the restored statistics", statsIn(t, dir), statsIn(t, original))
			expectSameUse("predict")
		})
	}
}

func testInterruptedFolders(t *testing.T, release, present program) {
	for _, s := range searches {
		t.Run(s.name, func(t *testing.T) {
			stopped := interrupt(t, release, s)
			want := release.outcomeIn(t, release.finish(t, stopped.job), stopped.job)
			expectFinish := func(t *testing.T, dir string, command ...string) {
				t.Helper()
				said := present.run(t, command...).stderr
				if !strings.Contains(said, stopped.resuming+"\n") {
					t.Errorf("the release says %q of this folder, but the present build says:\n%s", stopped.resuming, said)
				}
				if submitted := statsIn(t, dir).Submitted; submitted.After(stopped.at) {
					t.Errorf("the job started again at %v, after the kill at %v", submitted, stopped.at)
				}
				expectEqual(t, "the outcome", present.outcomeIn(t, dir, stopped.job), want)
			}
			t.Run("run", func(t *testing.T) {
				dir := copyOf(t, stopped.dir)
				present.run(t, "report", dir)
				expectFinish(t, dir, "run", stopped.job.plan, "--out", dir)
			})
			t.Run("resume", func(t *testing.T) {
				dir := copyOf(t, stopped.dir)
				must(t, os.Remove(stopped.job.plan)) // the folder is all that it may need
				expectFinish(t, dir, "resume", dir)
			})
		})
	}
}

// An interruption is the folder of a job that was killed between its first step and its end.
type interruption struct {
	job job
	dir string
	at  time.Time
	// resuming is the release's own word on how many steps the folder holds.
	resuming string
}

var (
	stepLine     = regexp.MustCompile(`step \d+: (add|remove)`)
	resumingLine = regexp.MustCompile(`resuming after step \d+`)
)

// interrupt kills a job when it reports a step. A fast machine may have finished by then,
// so the table grows until the release itself says that there is a search to resume.
func interrupt(t *testing.T, release program, s scenario) interruption {
	t.Helper()
	for rows := 3_000; rows < 500_000; rows *= 2 {
		i := interruption{job: s.write(t, rows), dir: t.TempDir()}
		release.killAt(t, stepLine, i.job, i.dir)
		i.at = time.Now()
		i.resuming = release.killAt(t, resumingLine, i.job, copyOf(t, i.dir))
		// The note that a report reads is written in passing, and a kill may come before it.
		_, err := os.Stat(filepath.Join(i.dir, "state", "tandem.progress"))
		if i.resuming != "" && err == nil {
			return i
		}
	}
	t.Fatal("the job always ended before it could be killed")
	return interruption{}
}

// killAt runs a job until its progress matches a pattern, and returns the match, or nothing if the job ends first.
func (p program) killAt(t *testing.T, pattern *regexp.Regexp, j job, dir string) string {
	t.Helper()
	cmd := p.command(t, "run", j.plan, "--out", dir, "--threads", "1")
	progress, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	var said []string
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if match := pattern.FindString(lines.Text()); match != "" {
			kill(cmd)
			return match
		}
		said = append(said, lines.Text())
	}
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, strings.Join(said, "\n"))
	}
	return ""
}
