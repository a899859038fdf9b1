package layers

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const root = "../../.."

// A rule returns the ways in which one package breaks it.
type rule func(packages tree, name string) []string

var rules = []rule{isDocumented, followsOrder, staysPure, knowsNoLearner, linksNoFileReader}

func isDocumented(packages tree, name string) []string {
	if packages[name].documented {
		return nil
	}
	return []string{"has no doc comment that starts with its name"}
}

func isForTests(name string) bool {
	return within(name, forTests...) || strings.HasSuffix(name, "test")
}

func rank(name string) int { return slices.Index(order, folderOf(name, order)) }

func followsOrder(packages tree, name string) (faults []string) {
	if isForTests(name) {
		return nil
	}
	if rank(name) < 0 {
		return []string{"is in none of the folders of rules_test.go"}
	}
	for _, imported := range packages[name].imports {
		switch {
		case packages[imported] == nil:
		case isForTests(imported):
			faults = append(faults, fmt.Sprintf("imports %s, which is for tests", imported))
		case rank(imported) > rank(name):
			faults = append(faults, fmt.Sprintf("imports %s, which comes later in the order", imported))
		}
	}
	return faults
}

func doesInputOutput(imported string) bool {
	return within(imported, inputOutput...) && !slices.Contains(harmless, imported)
}

func staysPure(packages tree, name string) (faults []string) {
	if !pure[folderOf(name, slices.Collect(maps.Keys(pure)))] {
		return nil
	}
	for _, imported := range packages[name].imports {
		impure := doesInputOutput(imported)
		if own := packages[imported]; own != nil && !slices.Contains(harmless, imported) {
			impure = slices.ContainsFunc(own.imports, doesInputOutput)
		}
		if impure {
			faults = append(faults, "is pure and imports "+imported)
		}
	}
	return faults
}

func knowsNoLearner(packages tree, name string) (faults []string) {
	if !within(name, "internal/eval") {
		return nil
	}
	for _, imported := range packages[name].imports {
		if strings.HasPrefix(imported, "internal/learn/") && !within(imported, besideLearners...) {
			faults = append(faults, fmt.Sprintf("imports %s, a family of learners", imported))
		}
	}
	return faults
}

func linksNoFileReader(packages tree, name string) (faults []string) {
	if name != "worker" {
		return nil
	}
	for imported, importer := range packages.reach(name) {
		if within(imported, fileReaders...) {
			faults = append(faults, fmt.Sprintf("links %s through %s", imported, importer))
		}
	}
	return faults
}

func breaches(packages tree) (all []string) {
	for name := range packages {
		for _, check := range rules {
			for _, fault := range check(packages, name) {
				all = append(all, name+" "+fault)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestImportsFollowTheRules(t *testing.T) {
	for _, breach := range breaches(readTree(t, os.DirFS(root))) {
		t.Error(breach)
	}
}

// A rule about a folder that has moved would check nothing.
func TestTheRulesNameFoldersThatExist(t *testing.T) {
	names := slices.Collect(maps.Keys(readTree(t, os.DirFS(root))))
	for _, folder := range slices.Concat(order, forTests, slices.Collect(maps.Keys(pure))) {
		if !slices.ContainsFunc(names, func(name string) bool { return within(name, folder) }) {
			t.Errorf("%s holds no package", folder)
		}
	}
}

func TestEachKindOfBreachIsFound(t *testing.T) {
	files := fstest.MapFS{
		"internal/job/job_test.go":  {Data: []byte(`package job; import "os"`)},
		"internal/job/windows.go":   {Data: []byte("//go:build windows\n\npackage job; import \"syscall\"")},
		"internal/rpc/bare/bare.go": {Data: []byte("package bare")},
	}
	for folder, imports := range map[string]string{
		"internal/job":             "~/coordinator ~/internal/job/novel ~/storage net/http net/url",
		"internal/job/novel":       "~/internal/data/sheets",
		"internal/data/sheets":     "github.com/xuri/excelize/v2",
		"internal/stray":           "",
		"internal/learn/forest":    "",
		"internal/learn/model":     "",
		"internal/eval/finish":     "~/internal/learn/forest ~/internal/learn/model",
		"internal/testkit/helpers": "~/coordinator",
		"storage":                  "os",
		"worker":                   "os ~/internal/job/novel ~/internal/testkit/helpers",
		"coordinator":              "",
	} {
		text := []byte("// Package p is made up.\npackage p\n")
		for imported := range strings.FieldsSeq(imports) {
			text = fmt.Appendf(text, "import %q\n", strings.Replace(imported, "~/", module, 1))
		}
		files[folder+"/p.go"] = &fstest.MapFile{Data: text}
	}
	want := []string{
		"internal/eval/finish imports internal/learn/forest, a family of learners",
		"internal/job imports coordinator, which comes later in the order",
		"internal/job is pure and imports net/http",
		"internal/job is pure and imports storage",
		"internal/job is pure and imports syscall",
		"internal/rpc/bare has no doc comment that starts with its name",
		"internal/stray is in none of the folders of rules_test.go",
		"worker imports internal/testkit/helpers, which is for tests",
		"worker links github.com/xuri/excelize/v2 through internal/data/sheets",
	}
	if got := breaches(readTree(t, files)); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
