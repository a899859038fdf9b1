// Package stackexchange turns the sites' data dumps into a table of questions.
package stackexchange

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/abadojack/whatlanggo"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

const (
	postsFile = "Posts.xml"
	usersFile = "Users.xml"

	questionType, answerType = "1", "2"

	// Newer dumps of every site hold two posts that the site itself does not.
	madeUpQuestion, madeUpAnswer = 1000000001, 1000000010
)

// Options choose the questions to keep.
type Options struct {
	// Language is a code of ISO 639-1, or empty for any.
	Language string
	// ByTag makes a question's first tag its category, in place of its site.
	ByTag bool
	// Sample is the most questions to keep of a category, or 0 for all.
	Sample int
	Seed   uint64
	// Reputation adds the asker's, which is as of the dump.
	Reputation bool
}

// A Question is one row of the table.
type Question struct {
	ID       string `json:"id"`
	Site     string `json:"site"`
	Category string `json:"category"`
	// Outcome is the first that holds of closed, accepted, answered and unanswered.
	Outcome string   `json:"outcome"`
	Title   string   `json:"title"`
	Body    string   `json:"body"`
	Tags    []string `json:"tags"`
	Created string   `json:"created"`
	// Asker is blank if the account was deleted.
	Asker

	post, owner int64
	rank        uint64
}

// Import reads the dumps in some folders. It returns the questions to keep, and how many it saw.
func Import(ctx context.Context, dirs []string, opts Options) (kept []*Question, seen int, err error) {
	if opts.Language != "" && !knownLanguage(opts.Language) {
		return nil, 0, fmt.Errorf("the language %q is not known; give two letters, such as en or ja", opts.Language)
	}
	dumps, err := findDumps(dirs)
	if err != nil {
		return nil, 0, err
	}
	sample := &sampler{size: opts.Sample, seed: opts.Seed, categories: map[string]*reservoir{}}
	for _, d := range dumps {
		err := d.eachPost(ctx, func(r *row) {
			if r.text("PostTypeId") != questionType {
				return
			}
			seen++
			d.accepted.add(r.number("AcceptedAnswerId"))
			q := newQuestion(d.site, r, opts.ByTag)
			if sample.wants(q) && (opts.Language == "" || q.mayBeIn(opts.Language)) {
				sample.add(q)
			}
		})
		if err != nil {
			return nil, 0, err
		}
	}
	kept = sample.kept()
	for _, d := range dumps {
		if err := d.addAskers(ctx, kept, opts.Reputation); err != nil {
			return nil, 0, err
		}
	}
	return kept, seen, nil
}

// Files lists what Import reads of some folders.
func Files(dirs []string) (paths []string) {
	for _, dir := range dirs {
		paths = append(paths, filepath.Join(dir, postsFile), filepath.Join(dir, usersFile))
	}
	return paths
}

type dump struct {
	dir, site string
	accepted  idSet
}

// eachPost visits the posts that people wrote.
func (d dump) eachPost(ctx context.Context, visit func(*row)) error {
	return eachRow(ctx, filepath.Join(d.dir, postsFile), "posts", func(r *row) {
		if id := r.number("Id"); id != madeUpQuestion && id != madeUpAnswer {
			visit(r)
		}
	})
}

// findDumps names each site after its folder.
func findDumps(dirs []string) (dumps []dump, err error) {
	taken := map[string]string{}
	for _, dir := range dirs {
		for _, name := range []string{postsFile, usersFile} {
			if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
				return nil, fmt.Errorf("%s holds no %s; name the folder into which a site's dump was unpacked", dir, name)
			}
		}
		whole, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		site := strings.TrimSuffix(filepath.Base(whole), ".stackexchange.com")
		if taken[site] != "" {
			return nil, fmt.Errorf("%s and %s would both be the site %q; name each folder after its site",
				taken[site], dir, site)
		}
		taken[site] = dir
		dumps = append(dumps, dump{dir, site, idSet{}})
	}
	return dumps, nil
}

func newQuestion(site string, r *row, byTag bool) *Question {
	q := &Question{
		ID: site + ":" + r.text("Id"), Site: site, Category: site, Outcome: "unanswered",
		Title: r.text("Title"), Body: r.text("Body"), Created: r.text("CreationDate"),
		Tags: strings.FieldsFunc(r.text("Tags"), func(r rune) bool { return strings.ContainsRune("<>|", r) }),
		post: r.number("Id"), owner: r.number("OwnerUserId"),
	}
	if byTag {
		q.Category = "untagged"
		if len(q.Tags) > 0 {
			q.Category = q.Tags[0]
		}
	}
	switch {
	case r.text("ClosedDate") != "":
		q.Outcome = "closed"
	case r.number("AcceptedAnswerId") != 0:
		q.Outcome = "accepted"
	case r.number("AnswerCount") > 0:
		q.Outcome = "answered"
	}
	return q
}

func knownLanguage(code string) bool {
	for language := range whatlanggo.Langs {
		if language.Iso6391() == code {
			return true
		}
	}
	return false
}

// mayBeIn accepts a text whose language is unsure, since guesses at short ones are often wrong.
func (q *Question) mayBeIn(language string) bool {
	guess := whatlanggo.Detect(q.Title + "\n" + annotation.FromHTML(q.Body))
	return !guess.IsReliable() || guess.Lang.Iso6391() == language
}
