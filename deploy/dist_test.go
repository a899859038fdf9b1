//go:build full && linux

package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

// shell runs a script in dir and returns what it prints.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-euc", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", script, err, output)
	}
	return string(output)
}

// freshClone commits the tree as it stands to a new repository, and clones that by URL.
func freshClone(t *testing.T) string {
	origin, clone := t.TempDir(), filepath.Join(t.TempDir(), "tandem")
	shell(t, "..", `
		git init -q --bare `+origin+`
		git="git --git-dir=`+origin+` --work-tree=. -c user.name=test -c user.email=test@example.org"
		$git add -A
		$git commit -qm tree
		git clone -q file://`+origin+` `+clone)
	return clone
}

// runReadmesPython runs the README's example with nothing on PATH. Its last comment is what it must print.
func runReadmesPython(t *testing.T, python string) {
	t.Helper()
	_, rest, _ := strings.Cut(string(netlab.ReadFile(t, "../README.md")), "```python\n")
	example, _, _ := strings.Cut(rest, "```")
	comment := strings.LastIndex(example, "  # ")
	if comment < 0 {
		t.Fatalf("the README's example does not say what it prints:\n%s", example)
	}
	cmd := exec.CommandContext(t.Context(), python, "-c", example)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=/nowhere"}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	got, err := cmd.Output()
	if want := example[comment+len("  # "):]; err != nil || string(got) != want {
		t.Errorf("%s ends with %v and prints %q, want %q\n%s", python, err, got, want, &stderr)
	}
}

func TestEveryWayToInstallRunsTheReadmesJob(t *testing.T) {
	t.Parallel()
	clone, places := freshClone(t), t.TempDir()
	shell(t, clone, `
		make demo
		test -s out/digits/report.html
		make install PREFIX=`+places+`/source
		make dist PLATFORMS=linux/`+runtime.GOARCH+`
		cd dist
		sha256sum --check --strict SHA256SUMS
		mkdir -p `+places+`/archive `+places+`/deb/var/lib/dpkg
		tar -xzf tandem_*.tar.gz --strip-components=1 -C `+places+`/archive
		dpkg --root=`+places+`/deb --log=/dev/null --install tandem_*.deb
		cp tandem_fs-*.whl `+places)
	// The environments borrow the dependencies, so that no index is needed.
	shell(t, places, `
		python3 -m venv --system-site-packages --without-pip wheel
		python3 -m venv --system-site-packages --without-pip git
		install="-m pip install --quiet --no-index"
		PATH=/nowhere wheel/bin/python $install tandem_fs-*.whl
		git/bin/python $install --no-build-isolation "git+file://`+clone+`#subdirectory=python"`)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	results := map[string]bool{}
	for _, bin := range []string{"source/bin", "archive", "deb/usr/bin"} {
		results[shell(t, t.TempDir(), `
			PATH=`+filepath.Join(places, bin)+`:/usr/bin:/bin
			{ tandem example digits; tandem run digits/plan.yaml --out results; } >log 2>&1
			test -s results/report.html
			cat results/result.json`)] = true
	}
	if len(results) != 1 {
		t.Errorf("three installations give %d results", len(results))
	}

	for _, environment := range []string{"wheel", "git"} {
		runReadmesPython(t, filepath.Join(places, environment, "bin", "python"))
	}

	for script, want := range map[string]string{
		`archive/tandem version`:                                    "tandem v0.",
		`cat archive/NOTICES.txt`:                                   "Nara Institute of Science",
		`cat wheel/lib/python*/site-packages/tandem/NOTICES.txt`:    "Nara Institute of Science",
		`cat deb/usr/lib/systemd/system/tandem-worker.service`:      "ExecStart=/usr/bin/tandem worker",
		`cat deb/usr/lib/systemd/system/tandem-coordinator.service`: "ExecStart=/usr/bin/tandem coordinator",
		`cat deb/usr/share/bash-completion/completions/tandem`:      "__start_tandem",
		`stat -c %a deb/etc/tandem/tandem.env`:                      "600",
	} {
		if got := shell(t, places, script); !strings.Contains(got, want) {
			t.Errorf("%s prints %.200q, without %q", script, got, want)
		}
	}
}
