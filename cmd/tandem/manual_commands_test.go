//go:build full && unix

package main_test

import (
	"flag"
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
	runHere = []string{"tandem", "cat", "head", "cmp", "kill"}
	// looksLikeCommand tells a command in a sentence from a key, a flag or a file's name.
	looksLikeCommand = regexp.MustCompile(`^(\.\S*/\S+$|[\w./-]+ )`)
	trailingComment  = regexp.MustCompile(`\s+#.*`)
	quotedLines      = regexp.MustCompile(`(?m)(^[^…\n].*\n)+`)
)

// To refresh the pages: go test -tags full ./cmd/tandem -run TheTutorialAndTheReadme -update
var update = flag.Bool("update", false, "rewrite the output that the README and the tutorial show")

func TestTheTutorialAndTheReadmeRun(t *testing.T) {
	const job = "wine-cultivar.tandem"
	tutorial, readme := t.TempDir(), filepath.Dir(writeJob(t, 30, 2, ""))
	followPage(t, "docs/tutorial.md", tutorial)

	// Both pages start with this job. Once it has finished, its command only prints the result again.
	must(t, os.Rename(filepath.Join(tutorial, job), filepath.Join(readme, job)))
	must(t, os.Remove(filepath.Join(readme, "plan.yaml")))
	writeFile(t, readme, "new.csv", readFile(t, readme, "table.csv"))
	followPage(t, "README.md", readme)
}

// refreshed returns a text block as it should be. The block quotes paragraphs of some output, or some of their
// lines, with a blank line or "…" between them. One that is not there gives way to the paragraph most like it.
func refreshed(block, printed string) string {
	paragraphs := strings.Split(strings.TrimSpace(printed), "\n\n")
	return quotedLines.ReplaceAllStringFunc(block, func(quoted string) string {
		if strings.Contains("\n"+printed, "\n"+quoted) {
			return quoted
		}
		shared := func(paragraph string) int {
			words := strings.Fields(paragraph)
			lacking := func(word string) bool { return !slices.Contains(words, word) }
			return len(slices.DeleteFunc(strings.Fields(quoted), lacking))
		}
		likest := slices.MaxFunc(paragraphs, func(a, b string) int { return shared(a) - shared(b) })
		return strings.Trim(likest, "\n") + "\n"
	})
}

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
			if fresh := refreshed(text, printed); *update {
				writeFile(t, checkout, path, strings.Replace(readPage(t, checkout, path), text, fresh, 1))
			} else if fresh != text {
				t.Errorf("%s shows\n%s\nbut the output is\n%s\nRun this test with -update.", path, text, printed)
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
	seen := watch(r.t, cmd, func(string) {}).expect(r.t, 0)
	return seen.stderr + "\n" + seen.stdout
}
