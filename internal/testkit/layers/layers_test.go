package layers

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "github.com/tandem-fs/tandem/"

// A pack is a package's files less its tests, whatever their build tags.
type pack struct {
	documented bool
	// own are imports from this module, named as in the tables.
	own, foreign []string
}

func nameOf(folder string) string { return strings.TrimPrefix(folder, "internal/") }

// ignored folders are those that the go command passes over, and those that make writes.
func ignored(folder string) bool {
	name := path.Base(folder)
	return name == "testdata" || folder != "." && strings.ContainsAny(name[:1], "._") || folder == "out" || folder == "dist"
}

func readPackages(t *testing.T, tree fs.FS) map[string]*pack {
	packs := map[string]*pack{}
	err := fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && ignored(file):
			return fs.SkipDir
		case err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return err
		}
		text, err := fs.ReadFile(tree, file)
		if err != nil {
			return err
		}
		name := nameOf(path.Dir(file))
		packs[name] = cmp.Or(packs[name], new(pack))
		return packs[name].add(file, text)
	})
	if err != nil {
		t.Fatal(err)
	}
	return packs
}

func (p *pack) add(file string, text []byte) error {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly|parser.ParseComments)
	if err != nil {
		return err
	}
	opening := "Package " + parsed.Name.Name + " "
	if parsed.Name.Name == "main" {
		opening = ""
	}
	p.documented = p.documented || parsed.Doc != nil && strings.HasPrefix(parsed.Doc.Text(), opening)
	for _, spec := range parsed.Imports {
		if imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); own {
			p.own = append(p.own, nameOf(imported))
		} else {
			p.foreign = append(p.foreign, imported)
		}
	}
	return nil
}

func doesInputOutput(imported string) bool {
	return imported != onlyText && slices.ContainsFunc(inputOutput, func(root string) bool { return strings.HasPrefix(imported+"/", root+"/") })
}

// breaches lists the rules that some packages break.
func breaches(packs map[string]*pack) []string {
	var found []string
	note := func(broken bool, format string, args ...any) {
		if broken {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	levels := map[string]int{}
	for i, layer := range slices.Concat(product, support) {
		for _, name := range layer {
			note(levels[name] > 0, "%s is in two layers", name)
			levels[name] = i + 1
		}
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(levels)), pure) {
		note(packs[name] == nil, "%s is in a table and does not exist", name)
	}
	for name, p := range packs {
		level := levels[name]
		note(level == 0, "%s is in no layer: add it to table_test.go", name)
		note(!p.documented, "%s has no doc comment that starts with its name", name)
		for _, imported := range p.own {
			forTests := levels[imported] > len(product) && level <= len(product)
			note(forTests, "%s imports %s, which is for tests", name, imported)
			note(!forTests && level > 0 && levels[imported] >= level, "%s imports %s, which is in no lower layer", name, imported)
		}
		for _, imported := range slices.Concat(p.own, p.foreign) {
			note(slices.Contains(pure, name) && doesInputOutput(imported), "%s is pure and imports %s", name, imported)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestImportsRunOneWay(t *testing.T) {
	for _, breach := range breaches(readPackages(t, os.DirFS("../../.."))) {
		t.Error(breach)
	}
}

func TestEachKindOfBreachIsFound(t *testing.T) {
	source := func(text string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "~/", module))}
	}
	found := breaches(readPackages(t, fstest.MapFS{
		"internal/job/up.go":        source(`package job; import ("~/coordinator"; "~/internal/crowd"; "~/internal/search")`),
		"internal/job/job_test.go":  source(`package job; import ("os"; "~/internal/jobtest")`),
		"internal/search/search.go": source("//go:build windows\n\n// Package search asks.\npackage search; import (\"net/http\"; \"net/url\")"),
		"internal/task/task.go":     source("// Package task cuts.\npackage task; import \"~/storage\""),
		"internal/novel/novel.go":   source("// Package novel is new.\npackage novel"),
		"worker/worker.go":          source("// Package worker works.\npackage worker; import (\"os\"; \"~/internal/jobtest\")"),
	}))
	const absent = "vote is in a table and does not exist"
	if !slices.Contains(found, absent) {
		t.Errorf("it misses that %s", absent)
	}
	found = slices.DeleteFunc(found, func(breach string) bool { return strings.HasSuffix(breach, "does not exist") })
	if want := []string{
		"job has no doc comment that starts with its name",
		"job imports coordinator, which is in no lower layer",
		"job imports crowd, which is in no lower layer",
		"novel is in no layer: add it to table_test.go",
		"search is pure and imports net/http",
		"task is pure and imports storage",
		"worker imports jobtest, which is for tests",
	}; !slices.Equal(found, want) {
		t.Errorf("got\n%s", strings.Join(found, "\n"))
	}
}
