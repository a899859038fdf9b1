//go:build full && unix

package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// runElsewhere has the commands that would start this test again or take minutes,
// each with the file that runs it and the line that does.
var runElsewhere = map[string]struct{ file, line string }{
	"make demo":     {"deploy/dist_test.go", `make demo$`},
	"make install":  {"deploy/dist_test.go", `make install PREFIX=`},
	"pip install":   {"deploy/dist_test.go", `install="-m pip install `},
	"make test":     {".ci/run", `check test$`},
	"make test-all": {".ci/run", `check test-all\b`},
	".ci/run":       {".ci/run", `check test-all\b`}, // it is what runs this test
}

var (
	// runHere are the programs that a page's shell blocks may start.
	runHere = []string{"tandem", "head", "cmp", "kill"}
	// looksLikeCommand tells a command in a sentence from a key, a flag or a file's name.
	looksLikeCommand = regexp.MustCompile(`^(\.\S*/\S+$|[\w./-]+ )`)
	trailingComment  = regexp.MustCompile(`\s+#.*`)
)

func TestTheReadmesCommandsRun(t *testing.T) {
	dir := filepath.Dir(writeJob(t, 150, 6, ""))
	must(t, os.Remove(filepath.Join(dir, "plan.yaml")))
	writeFile(t, dir, "new.csv", readFile(t, dir, "table.csv"))
	followPage(t, "README.md", dir)
}

func TestTheTutorialsCommandsRun(t *testing.T) { followPage(t, "docs/tutorial.md", t.TempDir()) }

// followPage does in dir what a reader would, block by block. A shell block is run, and a text block is held
// to the output of the last one. A YAML block is saved under the name in its first line.
func followPage(t *testing.T, path, dir string) {
	page, r := readPage(t, checkout, path), newReader(t, dir)
	var printed string
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch language, text := block[1], block[2]; language {
		case "sh":
			printed = r.runLines(text)
		case "python":
			printed = r.run("python3", "-c", text)
		case "yaml":
			name, _, _ := strings.Cut(text, "\n")
			writeFile(t, dir, strings.TrimPrefix(name, "# "), text)
		case "text":
			for part := range strings.SplitSeq(text, "…\n") {
				if !strings.Contains("\n"+printed, "\n"+part) {
					t.Errorf("%s shows\n%s\nbut the output is\n%s", path, part, printed)
				}
			}
		default:
			t.Errorf("%s has a block that this test cannot follow:\n%s", path, block[0])
		}
	}
	if len(r.ran) == 0 || regexp.MustCompile("(?m)^(    |\t| *```)").MatchString(prose(page)) {
		t.Errorf("%s must have commands, in fenced blocks that are not indented", path)
	}
	for _, code := range inlineCode.FindAllStringSubmatch(prose(page), -1) {
		ran := func(line string) bool { return strings.HasPrefix(line+" ", code[1]+" ") }
		if looksLikeCommand.MatchString(code[1]) && !slices.ContainsFunc(r.ran, ran) && !isRunElsewhere(t, code[1]) {
			t.Errorf("%s names %q, which no test runs", path, code[1])
		}
	}
}

func isRunElsewhere(t *testing.T, line string) bool {
	place, known := runElsewhere[line]
	if known && !regexp.MustCompile(`(?m)^\s*`+place.line).MatchString(readFile(t, checkout, place.file)) {
		t.Errorf("%s does not run %q", place.file, line)
	}
	return known
}

// A reader has Tandem installed, and types commands in one folder.
type reader struct {
	t   *testing.T
	dir string
	env []string
	ran []string
}

func newReader(t *testing.T, dir string) *reader {
	bin, api := t.TempDir(), freeAddress(t)
	must(t, os.Symlink(binary(t), filepath.Join(bin, "tandem")))
	python, err := filepath.Abs(filepath.Join(checkout, "python"))
	must(t, err)
	return &reader{t: t, dir: dir, env: append(command(t).Env, "PATH="+bin+":"+os.Getenv("PATH"), "PYTHONPATH="+python,
		"TANDEM_LISTEN="+api, "TANDEM_COORDINATORS="+api)} // a real cluster may have the default port
}

// runLines runs a block in one shell, which stops at the first failure and leaves no server behind.
func (r *reader) runLines(block string) string {
	script := `trap 'kill $(jobs -p) 2>/dev/null || true' EXIT`
	for line := range strings.Lines(block) {
		line = strings.TrimSpace(trailingComment.ReplaceAllString(line, ""))
		if program, _, _ := strings.Cut(line, " "); slices.Contains(runHere, program) {
			script, r.ran = script+"\n"+line, append(r.ran, line)
		} else if !isRunElsewhere(r.t, line) {
			r.t.Fatalf("no test runs %q", line)
		}
	}
	return r.run("bash", "-euo", "pipefail", "-c", script)
}

func (r *reader) run(args ...string) string {
	cmd := exec.CommandContext(r.t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = r.dir, r.env
	r.t.Log(args[len(args)-1]) // so that a failure shows its block
	return watch(r.t, cmd, func(string) {}).expect(r.t, 0).stdout
}
