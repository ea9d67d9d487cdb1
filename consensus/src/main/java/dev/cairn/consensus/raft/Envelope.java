package dev.cairn.consensus.raft;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;

/**
 * One of JRaft's protobuf requests, on its way to a replica.
 *
 * @param transfer marks a vote request as part of a leadership transfer
 */
public record Envelope(@Tag(1) int group, @Tag(2) byte[] message, @Tag(3) boolean transfer) {
  /**
   * JRaft's response.
   *
   * @param promise whether the replica promises to stay out of elections for a lease period
   */
  public record Answer(@Tag(1) byte[] message, @Tag(2) boolean promise) {}

  public static final Method<Envelope, Answer> APPEND = Method.of(65, Envelope.class, Answer.class);
  public static final Method<Envelope, Answer> VOTE = Method.of(66, Envelope.class, Answer.class);
  public static final Method<Envelope, Answer> TIMEOUT_NOW =
      Method.of(67, Envelope.class, Answer.class);
  public static final Method<Envelope, Answer> INSTALL =
      Method.of(68, Envelope.class, Answer.class);

  static <M> M parse(Parser<M> parser, byte[] message) {
    try {
      CodedInputStream in = UnsafeByteOperations.unsafeWrap(message).newCodedInput();
      in.enableAliasing(true); // Entries are not copied.
      return parser.parseFrom(in);
    } catch (InvalidProtocolBufferException e) {
      throw new CallException(Fault.INVALID, "a Raft message is malformed");
    }
  }
}
