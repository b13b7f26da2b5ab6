// Package s3 makes s3:// locations work, on Amazon S3 and on servers that speak its
// protocol. Importing it is enough:
//
//	import _ "github.com/rddc/rddc/runtime/storage/s3"
//
// The endpoint and the credentials then come from the environment. [With] gives a session
// others.
package s3

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/storage"
)

// A Config says which server to use, and as whom.
type Config struct {
	Endpoint string // such as "http://localhost:9000"; empty for Amazon's
	Region   string // empty to ask the server

	// With no keys, requests are anonymous.
	AccessKey, SecretKey, SessionToken string
}

// String keeps the keys out of logs.
func (c Config) String() string { return "s3.Config" }

// GoString is String for %#v.
func (c Config) GoString() string { return c.String() }

// With is an option of rdd.NewSession. The session then takes nothing from the environment.
func With(c Config) func(*exec.Engine) {
	return func(e *exec.Engine) {
		if e.Storage.Services == nil {
			e.Storage.Services = map[string]storage.Service{}
		}
		e.Storage.Services["s3"] = c.Service()
	}
}

// Service returns the service of the configured server.
func (c Config) Service() storage.Service {
	return serve(func() (*client, error) {
		return connect(c.Endpoint, c.Region, credentials.NewStaticV4(c.AccessKey, c.SecretKey, c.SessionToken))
	})
}

func init() { storage.Register("s3", serve(fromEnvironment)) }

// serve connects at first use, and then shares the connections.
func serve(connect func() (*client, error)) storage.Service {
	connect = sync.OnceValues(connect)
	return func(ctx context.Context) (storage.System, error) {
		c, err := connect()
		return &system{c, ctx}, err
	}
}

func fromEnvironment() (*client, error) {
	endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	providers := []credentials.Provider{new(credentials.EnvAWS), new(credentials.FileAWSCredentials)}
	role := cmp.Or(os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
	// The machine's own role is not for other servers than Amazon's.
	if role != "" || endpoint == "" && !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		providers = append(providers, &credentials.IAM{Client: &http.Client{Timeout: 3 * time.Second}})
	}
	keys := credentials.NewChainCredentials(providers)
	if found, err := keys.GetWithContext(nil); err != nil || found.AccessKeyID == "" {
		keys = credentials.NewStaticV4("", "", "") // or the chain would be tried for each request
	}
	return connect(endpoint, cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")), keys)
}

// attempts is how often a request is tried, with growing pauses of up to a second.
const attempts = 8

type client struct {
	minio.Core
	keys *credentials.Credentials
}

func connect(endpoint, region string, keys *credentials.Credentials) (*client, error) {
	server, err := url.Parse(cmp.Or(endpoint, "https://s3.amazonaws.com"))
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.User != nil || strings.Trim(server.Path, "/")+server.RawQuery != "" {
		return nil, errors.New("the endpoint of S3 must look like https://host or http://host:port") // and may hold a password
	}
	c, err := minio.New(server.Host, &minio.Options{Creds: keys, Secure: server.Scheme == "https", Region: region, MaxRetries: attempts})
	if err != nil {
		return nil, err
	}
	return &client{minio.Core{Client: c}, keys}, nil
}
