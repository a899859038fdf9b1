//go:build full

package storage

import (
	"errors"
	"path"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/minio"
)

func TestBucketConforms(t *testing.T) {
	server := minio.Start(t)
	server.Setenv()
	conform(t, func(t *testing.T) Store { return mustOpen(t, server.URL("deep/"+path.Base(t.Name()))) })
}

func TestBucketPrefixesAreSeparate(t *testing.T) {
	server := minio.Start(t)
	server.Setenv()
	t.Setenv("AWS_REGION", "")
	must(t, put(t.Context(), mustOpen(t, server.URL("team/")), "a", "1"))
	must(t, put(t.Context(), mustOpen(t, server.URL("team2")), "b", "22"))
	wantList(t, mustOpen(t, server.URL("team")), "", Object{"a", 1})
	wantList(t, mustOpen(t, server.URL("")), "", Object{"team/a", 1}, Object{"team2/b", 2})
}

func TestBucketOutageIsNoMissingObjectAndEnds(t *testing.T) {
	server := minio.Start(t)
	server.Setenv()
	s := mustOpen(t, server.URL(""))
	must(t, put(t.Context(), s, "ok", "kept"))
	server.Stop()
	for verb, err := range everyOperation(t.Context(), s, "other") {
		if err == nil || errors.Is(err, ErrNotFound) {
			t.Errorf("%s during an outage = %v", verb, err)
		}
	}
	server.Restart()
	wantText(t, s, "ok", "kept")
}

func TestBucketMistakesNameTheFixAndNoSecret(t *testing.T) {
	server := minio.Start(t)
	for _, c := range []struct{ url, secret, fix string }{
		{"s3://absent", minio.SecretKey, "create the bucket"},
		{server.URL(""), "mistyped", "check AWS_ACCESS_KEY_ID"},
	} {
		server.Setenv()
		t.Setenv("AWS_SECRET_ACCESS_KEY", c.secret)
		for verb, err := range everyOperation(t.Context(), mustOpen(t, c.url), "key") {
			if err == nil || !strings.Contains(err.Error(), c.fix) || strings.Contains(err.Error(), c.secret) {
				t.Errorf("%s on %s = %v, want %q and no secret", verb, c.url, err, c.fix)
			}
		}
	}
}
