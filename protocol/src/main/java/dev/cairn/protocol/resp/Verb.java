package dev.cairn.protocol.resp;

import static dev.cairn.protocol.resp.KeyPlaces.ALL;
import static dev.cairn.protocol.resp.KeyPlaces.ALL_BUT_FIRST;
import static dev.cairn.protocol.resp.KeyPlaces.ALL_BUT_LAST;
import static dev.cairn.protocol.resp.KeyPlaces.COUNTED;
import static dev.cairn.protocol.resp.KeyPlaces.COUNTED_AFTER_TARGET;
import static dev.cairn.protocol.resp.KeyPlaces.COUNTED_AFTER_TIMEOUT;
import static dev.cairn.protocol.resp.KeyPlaces.FIRST;
import static dev.cairn.protocol.resp.KeyPlaces.FIRST_AND_STORE;
import static dev.cairn.protocol.resp.KeyPlaces.FIRST_TWO;
import static dev.cairn.protocol.resp.KeyPlaces.NONE;
import static dev.cairn.protocol.resp.KeyPlaces.PAIRS;
import static dev.cairn.protocol.resp.Verb.Effect.FREES;
import static dev.cairn.protocol.resp.Verb.Effect.READS;
import static dev.cairn.protocol.resp.Verb.Effect.WRITES;
import static dev.cairn.protocol.resp.Verb.Group.BITMAP;
import static dev.cairn.protocol.resp.Verb.Group.GENERIC;
import static dev.cairn.protocol.resp.Verb.Group.HASH;
import static dev.cairn.protocol.resp.Verb.Group.LIST;
import static dev.cairn.protocol.resp.Verb.Group.PLAIN_SET;
import static dev.cairn.protocol.resp.Verb.Group.SORTED_SET;
import static dev.cairn.protocol.resp.Verb.Group.STRING;
import static dev.cairn.protocol.resp.Verb.Group.TAIR_STRING;
import static dev.cairn.protocol.resp.Verb.Group.TRANSACTION;

/** The commands that a shard carries out. A blocking one makes a single attempt there. */
public enum Verb implements Signature {
  APPEND(STRING, WRITES, 3),
  DECR(STRING, WRITES, 2),
  DECRBY(STRING, WRITES, 3),
  GET(STRING, READS, 2),
  GETDEL(STRING, FREES, 2),
  GETEX(STRING, WRITES, -2),
  GETRANGE(STRING, READS, 4),
  GETSET(STRING, WRITES, 3),
  INCR(STRING, WRITES, 2),
  INCRBY(STRING, WRITES, 3),
  INCRBYFLOAT(STRING, WRITES, 3),
  LCS(STRING, READS, -3, FIRST_TWO),
  MGET(STRING, READS, -2, ALL),
  MSET(STRING, WRITES, -3, PAIRS),
  MSETNX(STRING, WRITES, -3, PAIRS),
  PSETEX(STRING, WRITES, 4),
  SET(STRING, WRITES, -3),
  SETEX(STRING, WRITES, 4),
  SETNX(STRING, WRITES, 3),
  SETRANGE(STRING, WRITES, 4),
  STRLEN(STRING, READS, 2),
  SUBSTR(STRING, READS, 4),

  CAD(TAIR_STRING, FREES, 3),
  CAS(TAIR_STRING, WRITES, -4),
  EXGET(TAIR_STRING, READS, 2),
  EXINCRBY(TAIR_STRING, WRITES, -3),
  EXSET(TAIR_STRING, WRITES, -3),

  BITCOUNT(BITMAP, READS, -2),
  BITFIELD(BITMAP, WRITES, -2),
  BITFIELD_RO(BITMAP, READS, -2),
  BITOP(BITMAP, WRITES, -4, ALL_BUT_FIRST),
  BITPOS(BITMAP, READS, -3),
  GETBIT(BITMAP, READS, 3),
  SETBIT(BITMAP, WRITES, 4),

  HDEL(HASH, FREES, -3),
  HEXISTS(HASH, READS, 3),
  HEXPIRE(HASH, WRITES, -6),
  HEXPIREAT(HASH, WRITES, -6),
  HEXPIRETIME(HASH, READS, -5),
  HGET(HASH, READS, 3),
  HGETALL(HASH, READS, 2),
  HINCRBY(HASH, WRITES, 4),
  HINCRBYFLOAT(HASH, WRITES, 4),
  HKEYS(HASH, READS, 2),
  HLEN(HASH, READS, 2),
  HMGET(HASH, READS, -3),
  HMSET(HASH, WRITES, -4),
  HPERSIST(HASH, WRITES, -5),
  HPEXPIRE(HASH, WRITES, -6),
  HPEXPIREAT(HASH, WRITES, -6),
  HPEXPIRETIME(HASH, READS, -5),
  HPTTL(HASH, READS, -5),
  HRANDFIELD(HASH, READS, -2),
  HSCAN(HASH, READS, -3),
  HSET(HASH, WRITES, -4),
  HSETNX(HASH, WRITES, 4),
  HSTRLEN(HASH, READS, 3),
  HTTL(HASH, READS, -5),
  HVALS(HASH, READS, 2),

  BLMOVE(LIST, WRITES, 6, FIRST_TWO),
  BLMPOP(LIST, FREES, -5, COUNTED_AFTER_TIMEOUT),
  BLPOP(LIST, FREES, -3, ALL_BUT_LAST),
  BRPOP(LIST, FREES, -3, ALL_BUT_LAST),
  BRPOPLPUSH(LIST, WRITES, 4, FIRST_TWO),
  LINDEX(LIST, READS, 3),
  LINSERT(LIST, WRITES, 5),
  LLEN(LIST, READS, 2),
  LMOVE(LIST, WRITES, 5, FIRST_TWO),
  LMPOP(LIST, FREES, -4, COUNTED),
  LPOP(LIST, FREES, -2),
  LPOS(LIST, READS, -3),
  LPUSH(LIST, WRITES, -3),
  LPUSHX(LIST, WRITES, -3),
  LRANGE(LIST, READS, 4),
  LREM(LIST, FREES, 4),
  LSET(LIST, WRITES, 4),
  LTRIM(LIST, FREES, 4),
  RPOP(LIST, FREES, -2),
  RPOPLPUSH(LIST, WRITES, 3, FIRST_TWO),
  RPUSH(LIST, WRITES, -3),
  RPUSHX(LIST, WRITES, -3),

  SADD(PLAIN_SET, WRITES, -3),
  SCARD(PLAIN_SET, READS, 2),
  SDIFF(PLAIN_SET, READS, -2, ALL),
  SDIFFSTORE(PLAIN_SET, WRITES, -3, ALL),
  SINTER(PLAIN_SET, READS, -2, ALL),
  SINTERCARD(PLAIN_SET, READS, -3, COUNTED),
  SINTERSTORE(PLAIN_SET, WRITES, -3, ALL),
  SISMEMBER(PLAIN_SET, READS, 3),
  SMEMBERS(PLAIN_SET, READS, 2),
  SMISMEMBER(PLAIN_SET, READS, -3),
  SMOVE(PLAIN_SET, WRITES, 4, FIRST_TWO),
  SPOP(PLAIN_SET, FREES, -2),
  SRANDMEMBER(PLAIN_SET, READS, -2),
  SREM(PLAIN_SET, FREES, -3),
  SSCAN(PLAIN_SET, READS, -3),
  SUNION(PLAIN_SET, READS, -2, ALL),
  SUNIONSTORE(PLAIN_SET, WRITES, -3, ALL),

  BZMPOP(SORTED_SET, FREES, -5, COUNTED_AFTER_TIMEOUT),
  BZPOPMAX(SORTED_SET, FREES, -3, ALL_BUT_LAST),
  BZPOPMIN(SORTED_SET, FREES, -3, ALL_BUT_LAST),
  ZADD(SORTED_SET, WRITES, -4),
  ZCARD(SORTED_SET, READS, 2),
  ZCOUNT(SORTED_SET, READS, 4),
  ZDIFF(SORTED_SET, READS, -3, COUNTED),
  ZDIFFSTORE(SORTED_SET, WRITES, -4, COUNTED_AFTER_TARGET),
  ZINCRBY(SORTED_SET, WRITES, 4),
  ZINTER(SORTED_SET, READS, -3, COUNTED),
  ZINTERCARD(SORTED_SET, READS, -3, COUNTED),
  ZINTERSTORE(SORTED_SET, WRITES, -4, COUNTED_AFTER_TARGET),
  ZLEXCOUNT(SORTED_SET, READS, 4),
  ZMPOP(SORTED_SET, FREES, -4, COUNTED),
  ZMSCORE(SORTED_SET, READS, -3),
  ZPOPMAX(SORTED_SET, FREES, -2),
  ZPOPMIN(SORTED_SET, FREES, -2),
  ZRANDMEMBER(SORTED_SET, READS, -2),
  ZRANGE(SORTED_SET, READS, -4),
  ZRANGEBYLEX(SORTED_SET, READS, -4),
  ZRANGEBYSCORE(SORTED_SET, READS, -4),
  ZRANGESTORE(SORTED_SET, WRITES, -5, FIRST_TWO),
  ZRANK(SORTED_SET, READS, -3),
  ZREM(SORTED_SET, FREES, -3),
  ZREMRANGEBYLEX(SORTED_SET, FREES, 4),
  ZREMRANGEBYRANK(SORTED_SET, FREES, 4),
  ZREMRANGEBYSCORE(SORTED_SET, FREES, 4),
  ZREVRANGE(SORTED_SET, READS, -4),
  ZREVRANGEBYLEX(SORTED_SET, READS, -4),
  ZREVRANGEBYSCORE(SORTED_SET, READS, -4),
  ZREVRANK(SORTED_SET, READS, -3),
  ZSCAN(SORTED_SET, READS, -3),
  ZSCORE(SORTED_SET, READS, 3),
  ZUNION(SORTED_SET, READS, -3, COUNTED),
  ZUNIONSTORE(SORTED_SET, WRITES, -4, COUNTED_AFTER_TARGET),

  COPY(GENERIC, WRITES, -3, FIRST_TWO),
  DEL(GENERIC, FREES, -2, ALL),
  EXISTS(GENERIC, READS, -2, ALL),
  EXPIRE(GENERIC, WRITES, -3),
  EXPIREAT(GENERIC, WRITES, -3),
  EXPIRETIME(GENERIC, READS, 2),
  MOVE(GENERIC, WRITES, 3),
  PERSIST(GENERIC, WRITES, 2),
  PEXPIRE(GENERIC, WRITES, -3),
  PEXPIREAT(GENERIC, WRITES, -3),
  PEXPIRETIME(GENERIC, READS, 2),
  PTTL(GENERIC, READS, 2),
  RENAME(GENERIC, WRITES, 3, FIRST_TWO),
  RENAMENX(GENERIC, WRITES, 3, FIRST_TWO),
  SCAN(GENERIC, READS, -2, NONE),
  SORT(GENERIC, WRITES, -2, FIRST_AND_STORE),
  SORT_RO(GENERIC, READS, -2),
  TOUCH(GENERIC, READS, -2, ALL),
  TTL(GENERIC, READS, 2),
  TYPE(GENERIC, READS, 2),
  UNLINK(GENERIC, FREES, -2, ALL),

  /** A shard answers with each key's version, as a condition names it. */
  WATCH(TRANSACTION, READS, -2, ALL);

  /** The headings under which commands are listed. */
  public enum Group {
    STRING,
    TAIR_STRING,
    BITMAP,
    HASH,
    LIST,
    PLAIN_SET,
    SORTED_SET,
    GENERIC,
    TRANSACTION,
    CONNECTION,
    SERVER
  }

  /** One that frees can only take data away, and so is allowed on a full disk. */
  public enum Effect {
    READS,
    FREES,
    WRITES
  }

  private final Group group;
  private final Effect effect;
  private final int arity;
  private final KeyPlaces places;

  Verb(Group group, Effect effect, int arity) {
    this(group, effect, arity, FIRST);
  }

  Verb(Group group, Effect effect, int arity, KeyPlaces places) {
    this.group = group;
    this.effect = effect;
    this.arity = arity;
    this.places = places;
  }

  @Override
  public Group group() {
    return group;
  }

  @Override
  public int arity() {
    return arity;
  }

  public Effect effect() {
    return effect;
  }

  public KeyPlaces places() {
    return places;
  }

  /** Whether it waits for a key to have elements. */
  public boolean blocks() {
    return (group == LIST || group == SORTED_SET) && name().startsWith("B");
  }

  /** Whether its result is a matter of chance. */
  public boolean draws() {
    return this == SPOP || this == SRANDMEMBER || this == HRANDFIELD || this == ZRANDMEMBER;
  }
}
