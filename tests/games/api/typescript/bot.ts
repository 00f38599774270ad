// Never run: it must only type-check against the generated client.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

type Move = components["schemas"]["BatchedMove"];

const site = createClient<paths>();

export async function play(moves: Move[]): Promise<Move[]> {
  const { data } = await site.POST("/api/v1/turns/", { params: { query: { wait: 30 } }, body: { moves } });
  return (data?.results ?? []).map((match) => {
    if (match.game === "kaeng") {
      const deals: number | undefined = match.options.deals;
      // @ts-expect-error: that is an option of another game
      match.options.tokens;
    }
    return { match: match.id, turn: match.turn, action: match.legal[0] };
  });
}

export async function start() {
  await site.POST("/api/v1/matches/", { body: { game: "kaeng", seats: ["me", null], options: { deals: 1 } } });
  // @ts-expect-error: there is no such game
  await site.POST("/api/v1/matches/", { body: { game: "chess", seats: [] } });
}
