package plan

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// paths lists the values that name files, by key.
func (p *Plan) paths() map[string]*string {
	paths := map[string]*string{"data.labels": &p.Data.Labels.Path, "data.taxonomy.path": &p.Data.Taxonomy.Path}
	add := func(key string, of *Paths) {
		paths[key+".path"], paths[key+".train"] = &of.Path, &of.Train
		paths[key+".validation"], paths[key+".test"] = &of.Validation, &of.Test
	}
	add("data", &p.Data.Paths)
	for i := range p.Data.Files {
		add(item("data.files", i), &p.Data.Files[i].Paths)
	}
	for i := range p.Features {
		key, f := item("features", i), &p.Features[i]
		paths[key+".annotations"], paths[key+".wordnet"] = &f.Annotations, &f.WordNet
		paths[key+".collocations"], paths[key+".concepts"] = &f.Collocations, &f.Concepts
	}
	return paths
}

// Inputs lists the files and folders that the plan names, in no order.
func (p *Plan) Inputs() (inputs []string) {
	for _, file := range p.paths() {
		if *file != "" {
			inputs = append(inputs, *file)
		}
	}
	return inputs
}

var (
	address    = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9]+://`)
	drive      = regexp.MustCompile(`^[a-zA-Z]:/`)
	extensions = regexp.MustCompile(`(?i)\.[^.]*(\.(gz|zst|bz2))?$`)
)

// resolvePaths makes every path one that can be opened from here, whatever system it was written on.
func (l *loader) resolvePaths() {
	for key, file := range l.paths() {
		*file = cmp.Or(l.uncomposed[file], *file)
		slashed := strings.ReplaceAll(*file, `\`, "/")
		home, err := os.UserHomeDir()
		switch {
		case strings.ContainsFunc(*file, unicode.IsControl):
			l.fail(key, "the path %.60q holds a control character, as a backslash in double quotes makes: "+
				"write it with / or in single quotes", *file)
		case *file == "" || address.MatchString(*file):
		case strings.HasPrefix(slashed, "~/") && err == nil:
			*file = filepath.Join(home, slashed[2:])
		case path.IsAbs(slashed) || drive.MatchString(slashed):
			*file = filepath.FromSlash(slashed)
		default:
			*file = filepath.Join(filepath.Dir(l.file), slashed)
		}
	}
}

// stem is a file's name without its folder, its extension and that of its compression.
func stem(file string) string {
	return extensions.ReplaceAllString(path.Base(filepath.ToSlash(file)), "")
}
