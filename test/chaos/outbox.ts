/** Sends the messages of one turn of the event loop in one write, in order. */
export function outbox<Message>(send: (messages: Message[]) => void): (message: Message) => void {
  const waiting: Message[] = [];
  return (message) => {
    if (waiting.push(message) === 1) setImmediate(() => send(waiting.splice(0)));
  };
}
