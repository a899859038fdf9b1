package layers

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestPublicPackagesExportNoUnpromisedType(t *testing.T) {
	var public []string
	for folder, p := range readTree(t, os.DirFS(root)) {
		if p.name != "main" && !slices.Contains(strings.Split(folder, "/"), "internal") {
			public = append(public, module+folder)
		}
	}
	for _, p := range load(t, public...) {
		for _, leak := range leaks(p, unpromised) {
			t.Error(leak)
		}
	}
}

func TestEachKindOfLeakIsFound(t *testing.T) {
	got := leaks(load(t, module+"internal/testkit/layers/testdata/leaky")[0], []string{"time"})
	want := []string{
		"leaky.Alias exposes time.Month",
		"leaky.Embedded exposes time.Weekday",
		"leaky.Field exposes time.Duration",
		"leaky.Generic exposes time.Month",
		"leaky.Interface exposes time.Time",
		"leaky.Method exposes time.Time",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// load reads packages' types from the compiler's own files.
func load(t *testing.T, paths ...string) (packages []*types.Package) {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go",
		append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	list.Env = append(os.Environ(), "CGO_ENABLED=0")
	list.Stderr = t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(files[path]) }
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", open)
	for _, path := range paths {
		p, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// leaks lists the types of some libraries that a program can reach through a package's exported names.
func leaks(p *types.Package, libraries []string) (found []string) {
	for _, name := range p.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		seen := map[types.Type]bool{}
		for queue := []types.Type{p.Scope().Lookup(name).Type()}; len(queue) > 0; queue = queue[1:] {
			next := types.Unalias(queue[0])
			if seen[next] {
				continue
			}
			seen[next] = true
			if within(packageOf(next), libraries...) {
				found = append(found, fmt.Sprintf("%s.%s exposes %s", p.Name(), name, next))
			} else {
				queue = append(queue, visibleParts(next)...)
			}
		}
	}
	return found
}

func packageOf(t types.Type) string {
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

// visibleParts returns the types that a user of a type can get at. It does not look inside other modules' types.
func visibleParts(t types.Type) (parts []types.Type) {
	addExported := func(o types.Object) {
		if o.Exported() {
			parts = append(parts, o.Type())
		}
	}
	switch t := t.(type) {
	case *types.Named:
		parts = slices.Collect(t.TypeArgs().Types())
		if strings.HasPrefix(packageOf(t), module) {
			parts = append(parts, t.Underlying())
			for method := range t.Methods() {
				addExported(method)
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			addExported(method)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				parts = append(parts, field.Type())
			}
		}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for variable := range t.Variables() {
			parts = append(parts, variable.Type())
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }: // pointers, slices, arrays and channels
		parts = []types.Type{t.Elem()}
	}
	return parts
}
