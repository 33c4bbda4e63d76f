CREATE TABLE public._typejig_loads (
    table_name text NOT NULL,
    export_id text NOT NULL,
    loaded_at timestamp with time zone DEFAULT now()
);
CREATE TABLE public.orders (
    id bigint NOT NULL,
    reference uuid,
    placed_at timestamp with time zone,
    total numeric(12,2)
);
CREATE TABLE public.vat_rates (
    code text,
    rate numeric(18,2),
    since date,
    note text
);
INSERT INTO public._typejig_loads VALUES ('orders', 'MAJFBNXVMSTDEGZ5JQUMNRU33T', '2026-12-26 10:43:25.881759+00');
INSERT INTO public._typejig_loads VALUES ('vat_rates', '3AEHQ7ETQLQDT3JBTMPGDYPH46', '2026-12-26 10:43:25.90719+00');
INSERT INTO public.orders VALUES (1, '0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10', '2024-07-01 08:30:00+00', 1204.50);
INSERT INTO public.orders VALUES (2, NULL, '2024-01-05 17:05:00+00', 0.10);
INSERT INTO public.vat_rates VALUES ('007', 0.23, '2024-01-01', 'é, "full"');
INSERT INTO public.vat_rates VALUES ('010', NULL, '2024-02-29', '');
ALTER TABLE ONLY public._typejig_loads
    ADD CONSTRAINT _typejig_loads_pkey PRIMARY KEY (table_name, export_id);
