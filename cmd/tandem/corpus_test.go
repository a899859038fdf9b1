package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// TestFromADumpToASelection runs the manual's plan.
func TestFromADumpToASelection(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	posts, votes := "<posts>\n", "item,judge,label\n"
	for i := 1; i <= 20; i++ {
		label := []string{"storm", "feast"}[i%2]
		posts += fmt.Sprintf(`<row Id="%d" PostTypeId="1" OwnerUserId="1" CreationDate="2016-08-02T10:00:00" Title="A %s?" Body="Why?" Tags="|a|" />`+"\n", i, label)
		votes += fmt.Sprintf("%s:%d,a,%s\n%[1]s:%[2]d,b,%[3]s\n", filepath.Base(dir), i, label)
	}
	writeFile(t, dir, "Posts.xml", posts+"</posts>")
	writeFile(t, dir, "Users.xml",
		`<users><row Id="1" Reputation="5" CreationDate="2015-01-01T00:00:00" AboutMe="I cook." /></users>`)
	services := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/search":
			fmt.Fprintf(w, `{"results": [{"url": "https://example.org/", "title": %q}]}`, r.FormValue("q"))
		case "/cdx/search/cdx":
			fmt.Fprintln(w, "org,example)/ 20160801000000 https://example.org/")
		default:
			http.NotFound(w, r)
		}
	}))
	defer services.Close()

	tandem(t, "import", "stackexchange", dir, "--out", in("questions.jsonl")).expect(t, 0, "Kept 20 of 20")
	collect := []string{"collect", in("questions.jsonl"), "--out", in("evidence.jsonl"), "--interval", "0s"}
	tandem(t, collect...).expect(t, 2, "searxng")
	tandem(t, append(collect, "--searxng", services.URL+"/wrong")...).expect(t, 1, "404 Not Found")
	tandem(t, append(collect, "--searxng", services.URL, "--wayback", services.URL+"/wrong")...).
		expect(t, 1, "--wayback: gave up on "+services.Listener.Addr().String(), "404 Not Found",
			"1 of 1 lookups missing", "Correct the URL")
	tandem(t, append(collect, "--searxng", services.URL, "--wayback", services.URL)...).expect(t, 0)
	tandem(t, "collect", in("evidence.jsonl"), "--out", in("evidence.jsonl"), "--searxng", services.URL).
		expect(t, 2, "a file that the command reads")
	writeFile(t, dir, "labels.csv", tandem(t, "labels", writeFile(t, dir, "votes.csv", votes)).expect(t, 0, "50.0%").stdout)
	plan := regexp.MustCompile("(?s)```yaml(.*?)```").FindStringSubmatch(readFile(t, "../../docs/corpus.md"))[1]
	if result := resultOf(t, writeFile(t, dir, "plan.yaml", plan)); !strings.Contains(result, `"mrr": 1,`) {
		t.Errorf("the titles tell the label, but no run is always right:\n%s", result)
	}
}

func TestLabelsCommand(t *testing.T) {
	dir := t.TempDir()
	votes := writeFile(t, dir, "votes.csv", "item,judge,label\n007,a,=x\n8,a,y\n007,b,=x\n007,B,=X\n")
	got := tandem(t, "labels", votes, "--merge", "any==x,y").expect(t, 0, "add nothing to its count: 1", `"=X" counts as "=x"`,
		"MERGED")
	if want := "item,label,judges,status\n007,'=x,2,decided\n8,,1,open\n"; got.stdout != want {
		t.Errorf("got %q, want %q", got.stdout, want)
	}
	capitals := writeFile(t, dir, "capitals.csv", strings.Replace(readFile(t, votes), "item,judge,label", "Item,JUDGE, Label", 1))
	if same := tandem(t, "labels", capitals).expect(t, 0); same.stdout != got.stdout {
		t.Errorf("a header in another case gave %q, want %q", same.stdout, got.stdout)
	}
	named := writeFile(t, dir, "named.csv", strings.Replace(readFile(t, votes), "item,judge,label", "task,who,answer", 1))
	tandem(t, "labels", named).expect(t, 2, "--item one of: task, who, answer", "--judge", "--label")
	same := tandem(t, "labels", named, "--item", "task", "--judge", "who", "--label", "answer").expect(t, 0)
	if same.stdout != got.stdout {
		t.Errorf("named columns gave %q, want %q", same.stdout, got.stdout)
	}
	tandem(t, "labels", votes, "--repeats", "all").expect(t, 2, "give first or last")
	tandem(t, "labels", votes, "--merge", "any=z").expect(t, 2, `no vote is for "z"`)
	tandem(t, "labels", writeFile(t, dir, "blank.csv", "item,judge,label\n1,a,\n")).expect(t, 2, "blank.csv line 2")
}

func TestWhatIsMadeOfAPrivateDumpIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no such modes")
	}
	dir := t.TempDir()
	posts := "<posts>\n"
	for i := 1; i <= 20; i++ {
		posts += fmt.Sprintf(`<row Id="%d" PostTypeId="1" AnswerCount="%d" Title="Why?" />`+"\n", i, i%2)
	}
	writeFile(t, dir, "Users.xml", "<users></users>")
	if err := os.Chmod(writeFile(t, dir, "Posts.xml", posts+"</posts>"), 0o600); err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"results": []}`)
	}))
	defer web.Close()
	writeFile(t, dir, "plan.yaml", "data: {path: e.jsonl, id: id, label: outcome}\nfeatures: [{text: title, families: words}]")
	tandemIn(t, dir, "import", "stackexchange", ".", "--out", "q.jsonl").expect(t, 0)
	tandemIn(t, dir, "collect", "q.jsonl", "--searxng", web.URL, "--out", "e.jsonl").expect(t, 0)
	tandemIn(t, dir, "features", "plan.yaml", "--out", "f.parquet", "--feature-cache", "kept").expect(t, 0)
	for _, pattern := range []string{"q.jsonl", "e.jsonl", "e.jsonl.cache", "e.jsonl.cache/*", "f.parquet", "kept/*"} {
		paths, _ := filepath.Glob(filepath.Join(dir, pattern))
		if len(paths) == 0 {
			t.Errorf("there is no %s", pattern)
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
				t.Errorf("others may read %s (error %v)", path, err)
			}
		}
	}
}

func TestAnchorsExample(t *testing.T) {
	result := resultOf(t, "../../examples/anchors/plan.yaml")
	for _, part := range []string{`"multinomial-nb/sffs"`, `"multinomial-nb/dual-sffs"`, `"multinomial-nb/cbtl"`, `"title.`} {
		if !strings.Contains(result, part) {
			t.Errorf("the result lacks %s", part)
		}
	}
}
