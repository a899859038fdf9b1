//go:build full && unix

package main_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"
)

const (
	flips = 200
	// hang is far longer than any command here takes.
	hang    = time.Minute
	logName = "state/raft/log.db"
)

// wayBack matches the commands that a refusal may advise.
var wayBack = regexp.MustCompile(`tandem (run|resume)|use the release that wrote it`)

// A damage changes the contents of one file in a job's folder.
type damage struct {
	file, what string
	apply      func([]byte) []byte
}

// bytesInUse lists the offsets of a file that hold something. In the log, that leaves out free pages and padding.
func bytesInUse(t *testing.T, dir, name string) (offsets []int) {
	text := readFile(t, dir, name)
	if name != logName {
		for at := range len(text) {
			offsets = append(offsets, at)
		}
		return offsets
	}
	db, err := bbolt.Open(filepath.Join(dir, name), 0, &bbolt.Options{ReadOnly: true, PreLoadFreelist: true})
	must(t, err)
	defer db.Close()
	size := db.Info().PageSize
	must(t, db.View(func(tx *bbolt.Tx) error {
		for id := 0; id < int(tx.Size())/size; id++ {
			page, err := tx.Page(id)
			must(t, err)
			if page.Type != "free" {
				used := strings.TrimRight(text[id*size:(id+1+page.OverflowCount)*size], "\x00")
				for at := range len(used) {
					offsets = append(offsets, id*size+at)
				}
				id += page.OverflowCount
			}
		}
		return nil
	}))
	return offsets
}

// damages aims half of the flips at the log and the rest at the other files in turn. It also cuts every file short.
func damages(t *testing.T, dir string) (flipped, cut []damage) {
	var others []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != logName && readFile(t, dir, name) != "" {
			others = append(others, name)
		}
		return err
	}))
	random, inLog := rand.New(rand.NewPCG(3, 4)), bytesInUse(t, dir, logName)
	for i := range flips {
		name, offsets := logName, inLog
		if i%2 == 1 {
			name = others[i/2%len(others)]
			offsets = bytesInUse(t, dir, name)
		}
		at, bit := offsets[random.IntN(len(offsets))], random.IntN(8)
		flipped = append(flipped, damage{name, fmt.Sprintf("bit %d of byte %d", bit, at), func(text []byte) []byte {
			text[at] ^= 1 << bit
			return text
		}})
	}
	cutAt := func(name string, size int) {
		cut = append(cut, damage{name, fmt.Sprintf("cut to %d bytes", size), func(text []byte) []byte { return text[:size] }})
	}
	for _, name := range others {
		cutAt(name, len(readFile(t, dir, name))/2)
	}
	for tenths := range 10 {
		cutAt(logName, inLog[len(inLog)-1]*tenths/10)
	}
	return flipped, cut
}

// A trial runs commands on a damaged copy of a folder.
type trial struct {
	*testing.T
	damage
	dir     string
	refused bool
}

// expect runs a command, which must print what it would without the damage, or else refuse and name a way back.
func (tr *trial) expect(want string, args ...string) {
	cmd := command(tr.T, args...)
	timer := time.AfterFunc(hang, func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	got := watch(tr.T, cmd, func(string) {})
	switch {
	case got.code == 0 && got.stdout == want:
	case (got.code == 1 || got.code == 2) && wayBack.MatchString(got.stderr) && !strings.Contains(got.stderr, "goroutine "):
		tr.refused = true
	default:
		tr.Errorf("%s, %s: %s exits %d with:\n%.600s", tr.file, tr.what, args[0], got.code, got.stderr)
	}
}

func tryDamages(t *testing.T, original string, use func(*trial)) {
	flipped, cut := damages(t, original)
	for kind, list := range map[string][]damage{"flips": flipped, "truncations": cut} {
		refused := 0
		for _, d := range list {
			tr := &trial{T: t, damage: d, dir: t.TempDir()}
			must(t, os.CopyFS(tr.dir, os.DirFS(original)))
			writeFile(t, tr.dir, d.file, string(d.apply([]byte(readFile(t, tr.dir, d.file)))))
			use(tr)
			must(t, os.RemoveAll(tr.dir))
			if tr.refused {
				refused++
			}
		}
		t.Attr(kind, fmt.Sprint(len(list)))
		t.Attr("refused-"+kind, fmt.Sprint(refused))
		if refused == 0 {
			t.Errorf("none of the %s struck anything that is read", kind)
		}
	}
}

func TestDamageToAFinishedJobChangesNothingOrIsRefused(t *testing.T) {
	t.Parallel()
	plan, out := writeJob(t, 150, 8, twoViews), t.TempDir()
	table := beside(plan, "table.csv")
	result := tandem(t, "run", plan, "--out", out, "--json").expect(t, 0).stdout
	predictions, report := tandem(t, "predict", out, table).expect(t, 0).stdout, readFile(t, out, "report.html")
	tryDamages(t, out, func(tr *trial) {
		inState := strings.HasPrefix(tr.file, "state/raft/") || strings.HasPrefix(tr.file, "state/store/")
		if inState {
			must(t, os.Remove(filepath.Join(tr.dir, "result.json"))) // or else the state would not be read
		} else {
			tr.expect(predictions, "predict", tr.dir, table)
			tr.expect(filepath.Join(tr.dir, "report.html")+"\n", "report", tr.dir)
			if !tr.refused && readFile(t, tr.dir, "report.html") != report {
				t.Errorf("%s, %s: the report differs", tr.file, tr.what)
			}
		}
		tr.expect(result, "run", plan, "--out", tr.dir, "--json")
		if !inState && tandem(t, "predict", tr.dir, table).stdout != predictions && tr.file != "state/tandem.json" {
			t.Errorf("%s, %s: running again has not mended the folder", tr.file, tr.what)
		}
	})
}

func TestDamageToAnInterruptedJobChangesNothingOrIsRefused(t *testing.T) {
	t.Parallel()
	const settings = "\nstrategies: [dual-sffs]\nsplit: {validation_folds: 5}\nsearch: {max_steps: 8, patience: 8}"
	// The table grows until the job lasts long enough to be stopped among its steps.
	for rows := 600; ; rows += rows / 2 {
		plan, out := writeJob(t, rows, 60, twoViews+settings), t.TempDir()
		if stopAt(t, "step 1: add", "run", plan, "--out", out, "--threads", "1").code != 130 {
			continue
		}
		result := resultOf(t, plan)
		tryDamages(t, out, func(tr *trial) { tr.expect(result, "resume", tr.dir, "--json") })
		return
	}
}
