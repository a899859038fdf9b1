package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const checkout = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	inlineCode  = regexp.MustCompile("`([^`]+)`")
	linkTarget  = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// manual returns the text of every Markdown page by its path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(checkout, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages[path] = readPage(t, path)
		}
	}
	return pages
}

func readPage(t *testing.T, path ...string) string {
	return strings.ReplaceAll(readFile(t, path...), "\r\n", "\n")
}

func prose(page string) string { return fencedBlock.ReplaceAllString(page, "") }

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(page), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkInTheManualResolves(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range linkTarget.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(page), ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), link[1]), link[2]
			if link[1] == "" {
				target = path
			} else if strings.Contains(link[1], "://") {
				continue
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

func TestTheReadmeLeadsToEveryPage(t *testing.T) {
	readme := readPage(t, checkout, "README.md")
	for path := range manual(t) {
		if dir, name := filepath.Split(path); filepath.Base(dir) == "docs" {
			if !strings.Contains(readme, "(docs/"+name+")") {
				t.Errorf("README.md has no link to docs/%s", name)
			}
		}
	}
}

func TestTheManualHasEveryCommandAndOnlyRealFlags(t *testing.T) {
	index, help := readPage(t, checkout, "docs", "commands.md"), map[string]string{}
	_, listing, _ := strings.Cut(tandem(t, "--help").expect(t, 0).stdout, "To begin:")
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(listing, -1) {
		name := match[1]
		help[name] = tandem(t, name, "--help").expect(t, 0).stdout
		if name != "help" && !regexp.MustCompile("(?m)^\\|.*`tandem "+name+"[ `]").MatchString(index) {
			t.Errorf("docs/commands.md has no row for tandem %s", name)
		}
	}

	commandLine, flag := regexp.MustCompile("(?m)(?:^ *|`)tandem ([a-z]+)([^`|#\n]*)"), regexp.MustCompile(` --[a-z-]+`)
	for path, page := range manual(t) {
		for _, line := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", ""), -1) {
			if help[line[1]] == "" {
				t.Errorf("%s: there is no command tandem %s", path, line[1])
			}
			for _, name := range flag.FindAllString(line[2], -1) {
				if !strings.Contains(help[line[1]], name+" ") {
					t.Errorf("%s: tandem %s has no flag%s", path, line[1], name)
				}
			}
		}
	}
}

// repositoryPath matches a path that starts at one of the repository's source folders.
var repositoryPath = regexp.MustCompile("(?m)(?:^|[` ])(?:\\./)?" +
	`((?:\.ci|bench|cmd|coordinator|deploy|docs|examples|internal|learner|plan|python|storage|worker)/[\w./-]*\w)`)

func TestEveryRepositoryPathInTheManualExists(t *testing.T) {
	for path, page := range manual(t) {
		if filepath.Base(path) == "CHANGELOG.md" {
			continue // it may name what is gone
		}
		for _, match := range repositoryPath.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(checkout, match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

// TestTheArchitecturePageHasEveryPackage wants each folder of Go code under internal in backquotes,
// by its name alone or as part of a path.
func TestTheArchitecturePageHasEveryPackage(t *testing.T) {
	named := map[string]bool{}
	for _, code := range inlineCode.FindAllStringSubmatch(prose(readPage(t, checkout, "docs", "architecture.md")), -1) {
		for name := range strings.SplitSeq(code[1], "/") {
			named[name] = true
		}
	}
	must(t, fs.WalkDir(os.DirFS(checkout), "internal", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if !named[entry.Name()] && holdsGoCode(t, path) {
			t.Errorf("docs/architecture.md does not name %s", path)
		}
		return nil
	}))
}

// holdsGoCode reports whether a folder is a package, or has packages directly under it.
func holdsGoCode(t *testing.T, folder string) bool {
	return slices.ContainsFunc([]string{"*.go", "*/*.go"}, func(pattern string) bool {
		files, err := filepath.Glob(filepath.Join(checkout, folder, pattern))
		must(t, err)
		return len(files) > 0
	})
}
