package main

import (
	"github.com/tandem-fs/tandem/internal/learn/plugins"
	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// openAnnotator starts a plugin of the folder dir, and returns it with a function that stops it.
func openAnnotator(dir, name string) (annotation.Annotator, func(), error) {
	annotator, err := plugins.OpenAnnotator(dir, name)
	if err != nil {
		return nil, nil, err
	}
	return annotator, func() { _ = annotator.Close() }, nil
}
