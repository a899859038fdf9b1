package tablefile

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAnObjectOfAnyNameIsReadAndMistakesNameTheFix(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/bucket/my rows@2.csv":
			http.ServeContent(w, r, "", time.Unix(1, 0), strings.NewReader("a,b"))
		case "/bucket/private.csv":
			w.WriteHeader(http.StatusForbidden)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_REGION", "eu-west-3")
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")

	file, size, err := openFile(t.Context(), "s3://bucket/my rows@2.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if text, err := io.ReadAll(file); string(text) != "a,b" || size != 3 {
		t.Errorf("got %q of size %d, and the error %v", text, size, err)
	}
	for path, want := range map[string]string{
		"s3://bucket/absent.csv":          "check the path",
		"s3://bucket/private.csv":         "check AWS_ACCESS_KEY_ID",
		"s3://bucket/folder/":             "one data file",
		"s3://id:hunter2@bucket/rows.csv": "keys go in",
		filepath.Join(t.TempDir(), "x"):   "check the path",
		t.TempDir():                       "is a folder",
	} {
		if _, _, err := openFile(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives the error %v, want one with %q", path, err, want)
		}
	}
}
