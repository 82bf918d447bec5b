"""Login tickets, signed by PyJWT."""

import json
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from harness import EndToEnd, run

ISSUER = "https://id.example.com/"
KEYS = {
    "RS256": rsa.generate_private_key(65537, 2048),
    "ES256": ec.generate_private_key(ec.SECP256R1()),
}


def base64url(data):
    return jwt.utils.base64url_encode(data).decode()


def public_key(algorithm, key_id):
    numbers = KEYS[algorithm].public_key().public_numbers()
    if algorithm == "RS256":
        parts = {"kty": "RSA", "n": base64url(numbers.n.to_bytes(256, "big")), "e": "AQAB"}
    else:
        x, y = (base64url(number.to_bytes(32, "big")) for number in (numbers.x, numbers.y))
        parts = {"kty": "EC", "crv": "P-256", "x": x, "y": y}
    return {**parts, "kid": key_id, "use": "sig"}


def ticket(algorithm="RS256", key=None, header=None, **changes):
    claims = {"iss": ISSUER, "aud": "game", "sub": "auth0|1", "exp": time.time() + 600, **changes}
    claims = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(claims, key or KEYS.get(algorithm), algorithm, header or {"kid": algorithm})


class Tickets(EndToEnd):
    def setUp(self):
        super().setUp()
        self.jwks = self.scratch / "jwks.json"
        others = [{"kty": "OKP", "crv": "Ed25519", "x": "AA"}, {"kty": "RSA", "use": "enc"}]
        self.publish(*others, *(public_key(algorithm, algorithm) for algorithm in KEYS))
        self.server = self.start_server(
            f"Access:sTicketKeys={self.jwks}",
            f"Access:sTicketIssuer={ISSUER}",
            "Access:sTicketAudience=game",
        )

    def publish(self, *keys):
        text = json.dumps({"keys": keys}, indent=2)
        self.jwks.write_text(text.replace("\n", "\r\n"), encoding="utf-8-sig")

    def refusal(self, *arguments, key="other"):
        return self.connect(self.server, "Bob", *arguments, key=key).expect("disconnected")

    def test_one_subject_is_one_player_on_any_device(self):
        headset = self.join(self.server, "Ann", "--ticket", ticket() + "\n")
        large = ticket("ES256", aud=["site", "game"], groups=["g" * 36] * 280)
        self.assertEqual(self.join(self.server, "Desk", "--ticket", large).id, headset.id)
        headset.expect("disconnected", reason="replaced")
        self.assertEqual(self.server.ask("/Inspect", "#sub:auth0|1")["name"], "Ann")
        self.assertNotEqual(self.join(self.server, "Cy", "--ticket", ticket(sub="2")).id, headset.id)

    def test_bad_tickets_are_refused_with_their_cause(self):
        for bad, cause in [
            (ticket(iss=ISSUER[:-1]), "(iss)"),
            (ticket(aud=["site"]), "(aud)"),
            (ticket(sub=None), "(sub)"),
            (ticket(sub="auth0|1\0x"), "not JSON"),
            (ticket(exp=None), "(exp)"),
            (ticket(exp=time.time() * 1000), "(exp)"),
            (ticket(exp=time.time() - 5), "expired"),
            (ticket(nbf=time.time() + 500), "starts at"),
            (ticket("none"), "RSA or ECDSA"),
            (ticket("HS256", public_key("RS256", "")["n"], {"kid": "RS256"}), "RSA or ECDSA"),
            (ticket("ES256", header={"kid": "RS256"}), "(kid)"),
            (ticket("ES256", ec.generate_private_key(ec.SECP256R1())), "signature is wrong"),
            (ticket(header={"crit": ["b64x"]}), "(crit)"),
            (ticket(padding="x" * 20000), "16,384"),
            ("a.b.c", "not a JWT"),
            ("e=.e30.AAAA", "not a JWT"),
            ("eyJhbGciOiJFUzI1NiJ9.e===.AAAA", "not a JWT"),
            ("eyJhbGciOiJFUzI1NiJ9.e30.AAAAA=AA", "not a JWT"),
        ]:
            self.assertIn(cause, str(self.refusal("--ticket", bad)))
        self.assertEqual(self.refusal()["reason"], "ticket")
        self.assertEqual(self.server.ask("/Status")["accounts"], 0)

    def test_a_ban_follows_the_person_even_once_erased(self):
        self.join(self.server, "Ann", "--ticket", ticket())
        self.server.ask("/Ban", "Ann")
        self.assertEqual(self.refusal("--ticket", ticket())["reason"], "banned")
        self.server.ask("/Erase", "Ann", "confirm")
        self.assertEqual(self.refusal("--ticket", ticket())["reason"], "banned")
        self.assertNotIn(b"auth0|1", (self.server.folder / "gatherd.db").read_bytes())

    def test_a_guest_is_linked_by_their_first_ticket_or_by_an_admin(self):
        self.server.ask("/Set", "Access:bAllowGuests", "true")
        ann, cy = self.join(self.server, "Ann"), self.join(self.server, "Cy")
        self.assertEqual(self.join(self.server, "Ann", "--ticket", ticket()).id, ann.id)
        self.assertEqual(self.join(self.server, "Desk", "--ticket", ticket()).id, ann.id)
        self.assertNotEqual(self.join(self.server, "Guest", key="Ann").id, ann.id)
        self.server.ask("/Link", "Cy", "7")
        self.assertEqual(self.join(self.server, "Di", "--ticket", ticket(sub="7")).id, cy.id)

    def test_a_reload_takes_new_keys_but_not_a_broken_file(self):
        self.jwks.write_text("{")
        self.assertIn("not a JWKS", self.server.ctl("--json", "/Reload").stdout)
        self.publish({**public_key("ES256", "next"), "x": "A==="})
        self.assertIn("not a valid EC key", self.server.ctl("--json", "/Reload").stdout)
        self.join(self.server, "Ann", "--ticket", ticket())
        self.publish(public_key("ES256", "next"))
        self.server.ask("/Reload")
        self.assertEqual(self.refusal("--ticket", ticket())["reason"], "ticket")
        self.join(self.server, "Ann", "--ticket", ticket("ES256", header={"kid": "next"}))

    def test_keys_without_an_issuer_and_an_audience_are_an_error(self):
        result = run("gatherd", "--check", "--set", f"Access:sTicketKeys={self.jwks}")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("Access:sTicketAudience", result.stdout + result.stderr)
