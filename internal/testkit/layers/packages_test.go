package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
	"testing"
)

const module = "github.com/tandem-fs/tandem/"

// A tree has the module's packages by folder.
type tree map[string]*sourcePackage

// A sourcePackage is a package's files less its tests, whatever their build tags.
type sourcePackage struct {
	name       string
	documented bool
	// imports names this module's packages by their folders.
	imports []string
}

// ignored folders are those that the go command passes over, and those that make writes.
func ignored(folder string) bool {
	name := path.Base(folder)
	return name == "testdata" || folder != "." && strings.ContainsAny(name[:1], "._") || folder == "out" || folder == "dist"
}

func readTree(t *testing.T, files fs.FS) tree {
	t.Helper()
	packages := tree{}
	err := fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && ignored(file):
			return fs.SkipDir
		case err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return err
		}
		text, err := fs.ReadFile(files, file)
		if err != nil {
			return err
		}
		folder := path.Dir(file)
		if packages[folder] == nil {
			packages[folder] = new(sourcePackage)
		}
		return packages[folder].add(file, text)
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func (p *sourcePackage) add(file string, text []byte) error {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly|parser.ParseComments)
	if err != nil {
		return err
	}
	p.name = parsed.Name.Name
	if doc := parsed.Doc.Text(); strings.HasPrefix(doc, "Package "+p.name+" ") || p.name == "main" && doc != "" {
		p.documented = true
	}
	for _, spec := range parsed.Imports {
		p.imports = append(p.imports, strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module))
	}
	return nil
}

// reach maps all that a package imports, at any remove within the module, to a package that imports it.
func (t tree) reach(start string) map[string]string {
	importers := map[string]string{}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		if t[queue[0]] == nil {
			continue
		}
		for _, imported := range t[queue[0]].imports {
			if importers[imported] == "" {
				importers[imported] = queue[0]
				queue = append(queue, imported)
			}
		}
	}
	return importers
}

// folderOf returns the longest of the folders that holds a package, or nothing.
func folderOf(name string, folders []string) (longest string) {
	for _, folder := range folders {
		if strings.HasPrefix(name+"/", folder+"/") && len(folder) > len(longest) {
			longest = folder
		}
	}
	return longest
}

func within(name string, folders ...string) bool { return folderOf(name, folders) != "" }
