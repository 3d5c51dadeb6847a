"""What goes over the wire, beside kubectl: credentials, proxies, redirects and Retry-After."""

import gzip
from types import SimpleNamespace

import pytest

from krmfn.core.errors import UsageError
from krmfn.live import connection, proxies
from krmfn.live.client import Client
from krmfn.live.connection import ApiError, Connection
from support import remotes, run
from support.homes import empty_home, kubeconfig

OK = (200, {}, {"kind": "Answer"})
TOKEN = {"token": "hush"}
ELSEWHERE = "http://api.invalid"  # Only ever asked for through a proxy of the test's.


@pytest.fixture(autouse=True)
def home(in_empty_folder, monkeypatch):
    empty_home(monkeypatch)
    monkeypatch.setenv("KUBECONFIG", "config")


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    return remotes.certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def sleeps(monkeypatch):
    seconds = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=seconds.append))
    return seconds


def in_turn(*answers):
    """The last is given again and again."""
    left = list(answers)
    return remotes.scripted_server(lambda _: left.pop(0) if len(left) > 1 else left[0])


def busy(status=429, seconds="6"):
    return status, {"Retry-After": seconds}, {"message": "busy"}


def both(requests):
    """What kubectl sends, and what krmfn does."""
    done = run("kubectl", "get", "namespaces", "--request-timeout=5s")
    assert requests, done.err
    # The kubectl of gcloud first asks for the server's version.
    theirs = next(request for request in requests if "/version" not in request.path)
    Connection().get("api")
    ours = requests[-1]
    requests.clear()
    return [
        (one.path.partition("?")[0], one.login, *map(one.headers.get_all, HEADERS))
        for one in (theirs, ours)
    ]


HEADERS = ("Impersonate-User", "Proxy-Authorization")


@pytest.mark.programs
def test_a_password_a_path_and_a_login_in_the_url(tls):
    with remotes.scripted_server(lambda _: OK, tls) as (url, requests):
        for server, user in [
            (url, {"username": "mé", "password": "hu:sh"}),
            (f"{url}/k8s/clusters/c-1/", TOKEN),
            (url.replace("//", "//me:h%40sh@"), TOKEN),
        ]:
            kubeconfig(server, user, {"certificate-authority": str(tls[0])})
            theirs, ours = both(requests)
            assert ours == theirs
            assert ours[1]


@pytest.mark.programs
def test_without_tls_credentials_go_only_to_this_machine():
    user = TOKEN | {"as": "dev"}
    with in_turn(OK) as (url, requests):
        kubeconfig(url.removeprefix("http://"), user)
        theirs, ours = both(requests)
        assert (theirs, ours[1]) == ((ours[0], None, ["dev"], None), "Bearer hush")
        kubeconfig(ELSEWHERE, user, {"proxy-url": url.replace("//", "//me:a@")})
        theirs, ours = both(requests)
        assert ours == theirs == (f"{ELSEWHERE}/api", None, ["dev"], ["Basic bWU6YQ=="])
        kubeconfig(ELSEWHERE, user | {"as-groups": ["a", "b"]}, {"proxy-url": url})
        with pytest.raises(UsageError, match="as-groups: through a proxy"):
            Connection()
    with in_turn((401, {}, {})) as (url, _), pytest.raises(UsageError, match="plain HTTP"):
        Connection(kubeconfig(ELSEWHERE, user, {"proxy-url": url})).get("api")


@pytest.mark.programs
def test_a_proxy_from_the_environment(monkeypatch):
    with in_turn(OK) as (first, requests), in_turn(OK) as (second, unwanted):
        for name in ("http_proxy", "HTTPS_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, second)
        kubeconfig(first)
        assert [one[0] for one in both(requests)] == ["/api"] * 2
        monkeypatch.setenv("HTTP_PROXY", first.removeprefix("http://"))
        kubeconfig(ELSEWHERE)
        assert [one[0] for one in both(requests)] == [f"{ELSEWHERE}/api"] * 2
    assert unwanted == []


@pytest.mark.programs
def test_a_proxy_with_tls(tls):
    with remotes.scripted_server(lambda _: OK, tls) as (url, requests):
        kubeconfig(ELSEWHERE, TOKEN, {"proxy-url": url, "certificate-authority": str(tls[0])})
        assert Connection().get("api") == OK[2]
        kubeconfig(ELSEWHERE, TOKEN, {"proxy-url": url})
        with pytest.raises(UsageError, match="certificate verify failed"):
            Connection().get("api")
    assert [one.login for one in requests] == [None]


@pytest.mark.parametrize(
    ("host", "exempt", "not_exempt"),
    [
        ("a.b.test", "* b.test .b.test *.b.test A.B.TEST b.test:443", "a.b test:80 *b.test ::1"),
        ("b.test", "b.test test", ".b.test *.b.test a.b.test 0.0.0.0/0"),
        ("ab.test", "ab.test", "b.test"),
        ("192.0.2.7:6443", "192.0.2.7 192.0.2.1/24 192.0.2.7:6443", "2.7 192.0.2.7:443 a/b ::/0"),
        ("[2001:db8::1]", "2001:db8:0::1 [2001:db8::1]:443 2001:db8::/32", "[2001:db8::1]:80"),
        ("localhost", "x", ""),
        ("127.0.0.2", "x", ""),
        ("[::1]", "x", ""),
    ],
)
def test_no_proxy_is_read_as_by_go(host, exempt, not_exempt, monkeypatch):
    def is_proxied(entry):
        monkeypatch.setenv("no_proxy", f"other.test,, {entry} ")
        return proxies.from_environment(f"https://{host}") == ("https_proxy", "proxy.test")

    monkeypatch.setenv("https_proxy", "proxy.test")
    entries = [*exempt.split(), *not_exempt.split()]
    assert list(filter(is_proxied, entries)) == not_exempt.split()


def test_answers_are_compressed_unless_that_is_disabled():
    def answer(request):
        is_asked = request.headers["Accept-Encoding"] == "gzip"
        return (
            (200, {"Content-Encoding": "gzip"}, gzip.compress(b"1")) if is_asked else (200, {}, 2)
        )

    with remotes.scripted_server(answer) as (url, _):
        assert Connection(kubeconfig(url)).get("api") == 1
        assert Connection(kubeconfig(url, cluster={"disable-compression": True})).get("api") == 2


def test_a_redirect_is_followed_only_within_the_server():
    with in_turn(OK) as (other, unwanted):
        answers = ((307, {"Location": "/moved"}, {}), OK, (307, {"Location": other}, {}))
        with in_turn(*answers) as (url, requests):
            client = Connection(kubeconfig(url, TOKEN))
            assert client.call("POST", "api", {"a": 1}) == OK[2]
            with pytest.raises(ApiError, match="redirects the request"):
                client.get("api")
    assert (requests[1].path, requests[1].body, unwanted) == ("/moved", b'{"a": 1}', [])
    with in_turn((302, {"Location": "/again"}, {})) as (url, _), pytest.raises(ApiError):
        Connection(kubeconfig(url)).get("api")


@pytest.mark.parametrize("method", ["GET", "PATCH", "POST"])
def test_it_waits_as_long_as_it_is_told(method, sleeps):
    with in_turn(busy(), busy(500, "0"), busy(503, "20"), OK) as (url, _):
        assert Connection(kubeconfig(url)).call(method, "api") == OK[2]
    assert sleeps == [6, 0, 20]


def test_a_watch_waits_too_and_a_single_call_does_not(sleeps):
    with in_turn(busy(), busy(), OK) as (url, _):
        client = Connection(kubeconfig(url))
        with pytest.raises(ApiError, match="busy"):
            client.once("GET", "api", None, "", {}, 3)
        assert (list(client.lines("api", {}, 1)), sleeps) == ([OK[2]], [6])


@pytest.mark.programs
@pytest.mark.parametrize(
    ("answer", "count"),
    [(busy(429, "0"), 11), (busy(500, "0"), 11), (busy(409, "0"), 1), (busy(503, "soon"), 1)],
)
def test_a_post_is_sent_as_often_as_by_kubectl(answer, count):
    with in_turn(answer) as (url, requests):
        kubeconfig(url)
        run("kubectl", "create", "namespace", "a")
        assert [one.method for one in requests].count("POST") == count
        requests.clear()
        with pytest.raises(ApiError):
            Connection().call("POST", "api", {})
        assert len(requests) == count


def test_it_gives_up_rather_than_ask_too_early(sleeps, monkeypatch):
    with in_turn(busy(429, "50")) as (url, requests):
        client = Connection(kubeconfig(url))
        with pytest.raises(ApiError, match=r"wait 150 s in all.*KRMFN_RETRY_SECONDS"):
            client.get("api")
        with pytest.raises(ApiError, match="wait 50 s"):
            Client(retry_seconds=0).get("api")
        monkeypatch.setenv("KRMFN_RETRY_SECONDS", "3")
        with pytest.raises(ApiError, match="wait 50 s"):
            Connection().get("api")
    assert (sleeps, len(requests)) == ([50, 50], 5)


def test_a_refused_connection_is_retried_and_an_untrusted_certificate_is_not(sleeps, tls):
    with remotes.scripted_server(lambda _: OK, tls) as (url, _):
        with pytest.raises(UsageError, match="certificate verify failed"):
            Connection(kubeconfig(url)).get("api")
        assert sleeps == []
    with pytest.raises(UsageError, match="refused"):
        Connection(kubeconfig(url)).get("api")
    assert len(sleeps) == 4
