package main_test

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// buildDir holds the binaries under test.
var buildDir string

func TestMain(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "tandem-test")
	if err != nil {
		panic(err)
	}
	// Races go to files, since no test looks at the exit status of a process that it kills.
	// Nor may each command sleep for the detector's usual second before it exits.
	raceLog := filepath.Join(buildDir, "race")
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+raceLog); err != nil {
		panic(err)
	}
	code := m.Run()
	reports, _ := filepath.Glob(raceLog + ".*") // the pattern is sound
	for _, report := range reports {
		text, _ := os.ReadFile(report) // that it exists is the failure
		fmt.Printf("FAIL: a race in the binary under test:\n%s", text)
		code = 1
	}
	os.RemoveAll(buildDir)
	os.Exit(code)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func hasRaceDetector(info *debug.BuildInfo) bool {
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// build gives the binary the race detector if the tests have it.
func build(tags string) (string, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "", errors.New("the tests cannot tell how they were built")
	}
	path := filepath.Join(buildDir, "tandem"+tags+".exe") // Windows needs the suffix
	race, cgo := "-race=false", "CGO_ENABLED=0"
	if hasRaceDetector(info) {
		race, cgo = "-race", "CGO_ENABLED=1"
	}
	cmd := exec.Command("go", "build", race, "-buildvcs=false", "-ldflags=-s", "-tags="+tags, "-o", path, ".")
	cmd.Env = append(os.Environ(), cgo)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
}

var built = sync.OnceValues(func() (string, error) { return build("") })

func binary(t *testing.T) string {
	t.Helper()
	path, err := built()
	must(t, err)
	return path
}

// command prepares a command line that no TANDEM_ variable of the developer's can change.
func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary(t), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TANDEM_") })
	return cmd
}

// An outcome is what a user sees of a command.
type outcome struct {
	code           int
	stdout, stderr string
}

func tandem(t *testing.T, args ...string) outcome {
	t.Helper()
	return watch(t, command(t, args...), func(string) {})
}

// watch runs a command to its end, showing onLine each line of standard error as it comes.
func watch(t *testing.T, cmd *exec.Cmd, onLine func(line string)) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	pipe, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		fmt.Fprintln(&stderr, lines.Text())
		onLine(lines.Text())
	}
	_ = cmd.Wait() // the exit code tells
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (o outcome) expect(t *testing.T, code int, stderrParts ...string) outcome {
	t.Helper()
	lacks := func(part string) bool { return !strings.Contains(o.stderr, part) }
	if o.code != code || slices.ContainsFunc(stderrParts, lacks) || !lacks("goroutine ") {
		t.Fatalf("want exit %d and %q, got exit %d and:\n%s", code, stderrParts, o.code, o.stderr)
	}
	return o
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// twoViews divides the columns of writeJob between two views.
const twoViews = `views: [{name: left, groups: ["a*"]}, {name: right, groups: ["b*"]}]`

// writeJob writes table.csv and a plan for it, and returns the plan's path. The table has id,
// class, unit, and so many columns a0, b1, a2… of which each says a little about the class.
func writeJob(t *testing.T, rows, columns int, planLines string) string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("id,class,unit")
	for column := range columns {
		text = fmt.Appendf(text, ",%c%d", "ab"[column%2], column)
	}
	for row := range rows {
		class := row % 3
		text = fmt.Appendf(text, "\nr%d,%s,u%d", row, []string{"cat", "dog", "emu"}[class], row/4)
		for column := range columns {
			value := random.IntN(3)
			if random.IntN(4) == 0 {
				value = (class + column) % 3
			}
			text = append(text, ',', "xyz"[value])
		}
	}
	dir := t.TempDir()
	writeFile(t, dir, "table.csv", string(text)+"\n")
	const opening = "data: {path: table.csv, label: class, id: id}\nlearners: [multinomial-nb]\n"
	return writeFile(t, dir, "plan.yaml", opening+planLines+"\n")
}

// beside names a file in the folder of a plan.
func beside(plan, name string) string { return filepath.Join(filepath.Dir(plan), name) }

// resultOf runs a plan in a new folder and returns its result.json.
func resultOf(t *testing.T, plan string, flags ...string) string {
	t.Helper()
	out := t.TempDir()
	tandem(t, append([]string{"run", plan, "--out", out}, flags...)...).expect(t, 0)
	return readFile(t, out, "result.json")
}
