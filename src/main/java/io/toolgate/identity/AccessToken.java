package io.toolgate.identity;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.identity.Authentication.Accepted;
import io.toolgate.identity.Authentication.Rejected;
import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import io.toolgate.text.Printable;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jose4j.jwa.AlgorithmConstraints.ConstraintType;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.NumericDate;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumer;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.keys.resolvers.JwksVerificationKeyResolver;
import org.jspecify.annotations.Nullable;

/**
 * A signed JWT as it arrived. It is first read strictly and without trust, to find its issuer;
 * jose4j then verifies it. jose4j's messages quote the token, so none of them is passed on.
 */
final class AccessToken {
  /** The one verdict that newer keys could change. */
  static final Rejected BAD_SIGNATURE = new Rejected("no key of the issuer signed the token");

  private static final int MAX_LENGTH = 32 * 1024;
  private static final int MAX_SUBJECT_LENGTH = 255;

  private final String text;
  private final JsonValue header;
  private final JsonValue claims;

  private AccessToken(String text, JsonValue header, JsonValue claims) {
    this.text = text;
    this.header = header;
    this.claims = claims;
  }

  static Optional<AccessToken> read(String text) {
    String[] parts = text.split("\\.", 4);
    if (parts.length != 3 || text.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    try {
      return Optional.of(new AccessToken(text, decode(parts[0]), decode(parts[1])));
    } catch (MalformedJsonException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static JsonValue decode(String part) throws MalformedJsonException {
    return StrictJson.parse(Base64.getUrlDecoder().decode(part));
  }

  @Nullable String claimedIssuer() {
    return claims.text("iss");
  }

  /** What is wrong whatever the keys are, so that the issuer need not be asked. */
  Optional<Rejected> flaw(Issuer issuer) {
    String subject = claims.text("sub");
    if (!issuer.algorithms().contains(requireNonNullElse(header.text("alg"), ""))) {
      return Optional.of(new Rejected("the token's signing algorithm is not allowed"));
    } else if (!issuer.accepts(claims)) {
      return Optional.of(new Rejected("the token is for another audience"));
    } else if (subject == null
        || subject.isBlank()
        || subject.length() > MAX_SUBJECT_LENGTH
        || subject.codePoints().anyMatch(Printable::isHidden)) {
      return Optional.of(new Rejected("the token has no usable subject"));
    }
    return Optional.empty();
  }

  /** Checks signature and lifetime, of a token that has no {@link #flaw}. */
  Authentication verify(Issuer issuer, List<JsonWebKey> keys, Instant now) {
    var resolver = new JwksVerificationKeyResolver(keys);
    resolver.setDisambiguateWithVerifySignature(true);
    JwtConsumer consumer =
        new JwtConsumerBuilder()
            .setVerificationKeyResolver(resolver)
            .setJwsAlgorithmConstraints(
                ConstraintType.PERMIT, issuer.algorithms().toArray(String[]::new))
            .setExpectedIssuer(issuer.url())
            .setSkipDefaultAudienceValidation()
            .setRequireExpirationTime()
            .setEvaluationTime(NumericDate.fromMilliseconds(now.toEpochMilli()))
            .setAllowedClockSkewInSeconds((int) issuer.clockSkew().toSeconds())
            .build();
    try {
      long expiry = consumer.processToClaims(text).getExpirationTime().getValueInMillis();
      return new Accepted(
          issuer.caller(claims, Instant.ofEpochMilli(expiry).plus(issuer.clockSkew())));
    } catch (InvalidJwtException e) {
      return rejection(e);
    } catch (MalformedClaimException | ArithmeticException e) {
      return new Rejected("the token's claims are malformed");
    }
  }

  private static Rejected rejection(InvalidJwtException e) {
    if (e.hasExpired()) {
      return new Rejected("the token has expired");
    } else if (e.hasErrorCode(ErrorCodes.NOT_YET_VALID)) {
      return new Rejected("the token is not valid yet");
    } else if (e.hasErrorCode(ErrorCodes.EXPIRATION_MISSING)) {
      return new Rejected("the token has no expiry");
    } else if (e.hasErrorCode(ErrorCodes.MALFORMED_CLAIM)) {
      return new Rejected("the token's claims are malformed");
    }
    return BAD_SIGNATURE;
  }
}
