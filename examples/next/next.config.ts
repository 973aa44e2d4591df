import type { NextConfig } from "next";

export default {
  // The app sits inside edgelock's repository, whose lock file Next.js would take for the root.
  turbopack: { root: import.meta.dirname },
  // Otherwise `next dev` writes files of its own into the project.
  agentRules: false,
  // Otherwise a build may look up security advisories.
  experimental: { agentUpgrade: false },
} satisfies NextConfig;
