package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/rddc/rddc/runtime/storage"
)

// A system is a client, for as long as a context lasts. A folder is the objects whose keys
// begin with its name and a slash.
type system struct {
	*client
	ctx context.Context
}

func split(path string) (bucket, key string) {
	_, rest, _ := strings.Cut(path, "://")
	bucket, key, _ = strings.Cut(rest, "/")
	return bucket, key
}

var errChanged = errors.New("the object has been replaced since it was listed")

// explain returns an error that names the path, and that holds no credentials even if the
// server's answer did.
func (s *system) explain(path string, err error) error {
	answer := minio.ToErrorResponse(err)
	switch {
	case err == nil:
		return nil
	case s.ctx.Err() != nil:
		return context.Cause(s.ctx)
	case answer.Code == minio.NoSuchKey:
		return fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case answer.StatusCode == http.StatusPreconditionFailed, errors.Is(err, errChanged):
		return fmt.Errorf("%s: %w", path, errChanged)
	}
	text := err.Error()
	keys, _ := s.keys.GetWithContext(nil)
	for _, secret := range []string{keys.SecretAccessKey, keys.SessionToken, keys.AccessKeyID} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	if answer.StatusCode != http.StatusForbidden {
		return fmt.Errorf("%s: %s", path, text)
	}
	advice := "check the credentials and what they allow"
	if keys.AccessKeyID == "" {
		advice = "no credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
	}
	return fmt.Errorf("%s: %w (%s); %s", path, fs.ErrPermission, strings.TrimSuffix(text, "."), advice)
}

func (s *system) Stat(path string) (storage.File, error) {
	bucket, key := split(path)
	var refusal error // a role that may list only below a folder cannot learn that it is no object
	if key != "" && !strings.HasSuffix(key, "/") {
		info, err := s.StatObject(s.ctx, bucket, key, minio.StatObjectOptions{})
		switch status := minio.ToErrorResponse(err).StatusCode; {
		case err == nil && info.Size > 0:
			return storage.File{Path: path, Size: info.Size, Tag: info.ETag, System: s}, nil
		case err == nil: // some servers and tools keep an empty object for a folder
			if folder, err := s.statFolder(path); !errors.Is(err, fs.ErrNotExist) || info.ContentType == "httpd/unix-directory" {
				return folder, err
			}
			return storage.File{Path: path, Tag: info.ETag, System: s}, nil
		case status == http.StatusForbidden:
			refusal = s.explain(path, err)
		case status != http.StatusNotFound:
			return storage.File{}, s.explain(path, err)
		}
	}
	folder, err := s.statFolder(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = cmp.Or(refusal, err)
	}
	return folder, err
}

func (s *system) statFolder(path string) (storage.File, error) {
	bucket, prefix := split(storage.Join(path, ""))
	for object := range s.ListObjectsIter(s.ctx, bucket, minio.ListObjectsOptions{Prefix: prefix, MaxKeys: 2}) {
		if object.Err != nil {
			return storage.File{}, s.explain(path, object.Err)
		}
		return storage.File{Path: strings.TrimSuffix(path, "/"), Folder: true, System: s}, nil
	}
	return storage.File{}, cmp.Or(context.Cause(s.ctx), fmt.Errorf("%s: %w", path, fs.ErrNotExist))
}

func (s *system) ReadDir(folder, prefix string) ([]storage.File, error) {
	return s.list(folder, prefix, false)
}

// ReadTree lists the files at any depth.
func (s *system) ReadTree(folder string) ([]storage.File, error) { return s.list(folder, "", true) }

func (s *system) list(folder, prefix string, deep bool) (files []storage.File, err error) {
	bucket, above := split(storage.Join(folder, ""))
	for object := range s.ListObjectsIter(s.ctx, bucket, minio.ListObjectsOptions{Prefix: above + prefix, Recursive: deep}) {
		if object.Err != nil {
			return nil, s.explain(folder, object.Err)
		}
		name, isFolder := strings.CutSuffix(strings.TrimPrefix(object.Key, above), "/")
		if marker := name == "" || deep && isFolder || strings.HasSuffix(name, "_$folder$"); !marker {
			files = append(files, storage.File{Path: storage.Join(folder, name), Size: object.Size, Folder: isFolder, Tag: strings.Trim(object.ETag, `"`), System: s})
		}
	}
	return files, context.Cause(s.ctx) // a listing that is cancelled just ends
}

// Version needs no request: reading fails unless the object is the one that was listed.
func (s *system) Version(f storage.File) (string, time.Time, error) {
	if f.Tag == "" {
		return "", time.Time{}, nil
	}
	return s.EndpointURL().Host + " " + f.Tag, time.Time{}, nil
}

func (s *system) Remove(paths ...string) error {
	for len(paths) > 0 {
		bucket, _ := split(paths[0])
		var objects []minio.ObjectInfo
		for ; len(paths) > 0; paths = paths[1:] {
			other, key := split(paths[0])
			if other != bucket {
				break
			}
			objects = append(objects, minio.ObjectInfo{Key: key})
		}
		results, err := s.RemoveObjectsWithIter(s.ctx, bucket, slices.Values(objects), minio.RemoveObjectsOptions{})
		if err != nil {
			return s.explain("s3://"+bucket, err)
		}
		for result := range results {
			if err := s.explain("s3://"+bucket+"/"+result.ObjectName, result.Err); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return context.Cause(s.ctx)
}

// patience is how long a block or a part may take, with all its retries.
const patience = 5 * time.Minute

func (s *system) Open(f storage.File) (storage.Reader, error) {
	return newReader(s.ctx, f.Size, func(ctx context.Context, data []byte, offset int64) error {
		return s.explain(f.Path, s.get(ctx, f, data, offset))
	}), nil
}

// get fills data. The library retries a request, but not an answer that breaks off.
func (s *system) get(ctx context.Context, f storage.File, data []byte, offset int64) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	bucket, key := split(f.Path)
	for failures := 0; failures < attempts; failures++ {
		var options minio.GetObjectOptions
		_ = options.SetRange(offset, offset+int64(len(data))-1) // it is valid
		_ = options.SetMatchETag(f.Tag)                         // an empty one asks for nothing
		body, info, header, getErr := s.GetObject(ctx, bucket, key, options)
		if getErr != nil {
			return getErr
		}
		if f.Tag != "" && info.ETag != "" && info.ETag != f.Tag {
			return errors.Join(errChanged, body.Close())
		}
		if offset > 0 && header.Get("Content-Range") == "" {
			return errors.Join(errors.New("the server does not serve ranges"), body.Close())
		}
		var n int
		n, err = io.ReadFull(body, data)
		if _ = body.Close(); err == nil {
			return nil
		}
		data, offset = data[n:], offset+int64(n)
	}
	return err
}
