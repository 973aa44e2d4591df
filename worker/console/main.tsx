/** The page: the sign-in, or the console behind it. */
import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { Console } from "./console.js";
import { keepFocusIn } from "./focus.js";
import { type SignedIn, SignIn } from "./sign-in.js";

function App(): VNode {
  const [signedIn, setSignedIn] = useState<SignedIn>();
  const [reason, setReason] = useState("");
  if (!signedIn) return <SignIn reason={reason} onSignIn={setSignedIn} />;
  return (
    <Console
      signedIn={signedIn}
      onSignOut={(why) => {
        setReason(why);
        // A late refusal of an earlier key must not end a newer session.
        setSignedIn((present) => (present === signedIn ? undefined : present));
      }}
    />
  );
}

const root = document.getElementById("app") as HTMLElement;
keepFocusIn(root);
render(<App />, root);
