package plugins

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tandem-fs/tandem/internal/learn/plugins/process"
	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
	"github.com/tandem-fs/tandem/internal/text/annotation"
)

const (
	textsPerCall    = 256
	annotateTimeout = 15 * time.Minute
)

// An Annotator is an annotation.Annotator that a plugin serves.
type Annotator struct {
	name string
	host *Host
	pool *process.Pool
}

// OpenAnnotator starts one of the plugins in dir, and no other.
func OpenAnnotator(dir, name string) (*Annotator, error) {
	paths, err := find(dir)
	if err != nil {
		return nil, err
	}
	if paths[name] == "" {
		return nil, fmt.Errorf("there is no annotator %q: pass --plugins with a folder that holds the program %q",
			name, prefix+name)
	}
	host, err := start(map[string]string{name: paths[name]})
	if err != nil {
		return nil, err
	}
	return &Annotator{name, host, host.pools[name]}, nil
}

// Version is the plugin's fingerprint.
func (a *Annotator) Version() string { return a.pool.Fingerprint() }

// Close stops the plugin.
func (a *Annotator) Close() error { return a.host.Close() }

// Annotate returns one document for each text. Each caller at work gets a process of its own.
func (a *Annotator) Annotate(ctx context.Context, texts []string) ([]annotation.Document, error) {
	documents := make([]annotation.Document, 0, len(texts))
	for batch := range slices.Chunk(texts, textsPerCall) {
		answers, err := a.call(ctx, batch)
		if err != nil {
			return nil, err
		}
		if len(answers) != len(batch) {
			return nil, fmt.Errorf("plugin %s gave %d documents for %d texts: it must give one for each",
				a.name, len(answers), len(batch))
		}
		for i, answer := range answers {
			place := fmt.Sprintf("plugin %s: its CoNLL-U for %.40q,", a.name, batch[i])
			entries, err := annotation.ReadCoNLLU(strings.NewReader(answer), place)
			if err != nil {
				return nil, err
			}
			var document annotation.Document
			for _, entry := range entries {
				document.Sentences = append(document.Sentences, entry.Sentences...)
			}
			documents = append(documents, document)
		}
	}
	return documents, nil
}

func (a *Annotator) call(ctx context.Context, texts []string) (answers []string, err error) {
	err = a.pool.Do(ctx, 0, func(p *process.Process) error {
		ctx, cancel := context.WithTimeout(ctx, annotateTimeout)
		defer cancel()
		reply, err := protocol.NewAnnotatorClient(p.Conn).Annotate(ctx, &protocol.Texts{Texts: texts})
		if status.Code(err) == codes.Unimplemented {
			return status.Error(codes.InvalidArgument, "it is no annotator: name one that is, such as spacy")
		}
		answers = reply.GetDocuments()
		return err
	})
	return answers, err
}
